// Small builders for what the server and the cluster layer hand to the views.
export function release(name, fields = {}) {
  const at = { line: 0, character: 0 };
  return {
    key: name,
    id: `shop/${name}`,
    name,
    namespace: 'shop',
    kubeContext: '',
    chart: 'repo/app',
    version: '1.0.0',
    labels: [['name', name]],
    enabled: true,
    installed: true,
    needs: [],
    hooks: [],
    state: 'main',
    declaration: { file: '/w/helmfile.yaml', range: { start: at, end: at } },
    unknown: [],
    ...fields,
  };
}

export function deployment(releases, fields = {}) {
  return {
    entry: '/w/helmfile.yaml',
    cwd: '/w',
    environment: 'dev',
    options: {},
    states: [{ key: 'main', file: '/w/helmfile.yaml', hooks: [], helmArgs: [] }],
    releases,
    failures: [],
    gaps: [],
    inputs: [],
    fingerprint: 'f',
    requires: [],
    ...fields,
  };
}

export function recorded(status, revision = 1, stale = undefined) {
  const record = { status, revision, modifiedAt: 0, uid: 'u', resourceVersion: '1' };
  return { kind: 'recorded', record, stale };
}

const servers = { main: 'https://main', alias: 'https://main', other: 'https://other' };

/** As a kubeconfig with these three contexts, `main` being the current one. */
export function resolve({ kubeContext, namespace, name }) {
  const context = kubeContext || 'main';
  const server = servers[context];
  if (!server) return { problem: `There is no context "${context}".` };
  return { target: { context, server, namespace: namespace || 'default', name } };
}
