// The lint for import cycles. eslint.config.mjs holds the order of the layers.
export default {
  forbidden: [
    {
      name: 'files-import-each-other',
      severity: 'error',
      from: {},
      to: { circular: true },
    },
    {
      name: 'folders-import-each-other',
      severity: 'error',
      scope: 'folder',
      from: {},
      to: { circular: true },
    },
  ],
  options: {
    includeOnly: '^(common|server|client)/src/',
    // A cycle of types is as hard on a reader as any other.
    tsPreCompilationDeps: true,
  },
};
