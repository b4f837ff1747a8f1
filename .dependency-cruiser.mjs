// The lint for import cycles, and for who may start a process. eslint.config.mjs holds the order of the layers.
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
    {
      name: 'reading-starts-no-process',
      severity: 'error',
      from: { path: '^server/src/', pathNot: '^server/src/cli/(main|fetch|changes)\\.ts$' },
      to: { path: '^(client/src/|server/src/cli/(main|fetch|changes)\\.ts$)' },
    },
  ],
  options: {
    includeOnly: '^(common|server|client)/src/',
    // A cycle of types is as hard on a reader as any other.
    tsPreCompilationDeps: true,
  },
};
