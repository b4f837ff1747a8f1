import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { deployment, recorded, release, resolve } from './model';
import { treeSession } from './tree-session';

vi.mock('vscode', () => import('./editor-stand-in'));
beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** The tree, between a scripted server and a scripted cluster. */
async function open(environments, records = {}) {
  const world = { environments, records, connected: true, watches: new Set(), charts: new Set() };
  const statuses = {
    get: ({ namespace, name }) =>
      world.records[`${namespace}/${name}`] ?? { kind: 'not-installed' },
    inNamespace: (place) =>
      Object.keys(world.records)
        .filter((id) => id.startsWith(`${place.namespace}/`))
        .map((id) => ({ target: { ...place, name: id.split('/')[1] } })),
    chart: ({ name }) => void world.charts.add(name),
    connection: () => ({ kind: 'live' }),
    watch(places) {
      const names = [...places].map(({ namespace }) => namespace);
      world.watches.add(names);
      return { dispose: () => world.watches.delete(names) };
    },
  };
  const server = {
    async request(method, params) {
      const names = Object.keys(world.environments);
      const load = world.environments[params?.environment ?? names[0]] ?? world.implicit;
      if (!load) throw new Error('It does not load.');
      if (method === 'helmfile/deployment') return { ...load, environment: params.environment };
      if (method === 'helmfile/newerVersions') return world.newer ?? [];
      if (method === 'helmfile/entries') {
        const { provisional } = world;
        return [
          { file: load.entry, cwd: '/w', environments: names, environment: names[0], provisional },
        ];
      }
      return { matched: params.selectors.map((text) => text.split('=')[1]), undecided: [] };
    },
  };
  const { live, tree, deployments, filters } = treeSession(server, () =>
    world.connected ? { resolve, statuses } : undefined,
  );

  const settle = () => (live.refresh(), vi.advanceTimersByTimeAsync(500));
  async function outline(parent = undefined, indent = '') {
    const lines = [];
    for (const node of await tree.getChildren(parent)) {
      const { label, description, collapsibleState, accessibilityInformation } =
        tree.getTreeItem(node);
      // A release's status is in its icon, and in words only in its accessible name.
      const said = node.status
        ? accessibilityInformation.label.split(', ')[1]
        : description?.split(' · ')[0];
      lines.push(`${indent}${label}${said ? ` (${said})` : ''}`);
      if (collapsibleState === 2) lines.push(...(await outline(node, `${indent}  `)));
    }
    return lines;
  }
  const edited = async () => (deployments.invalidate(), await deployments.reload(), settle());
  await edited();
  await outline();
  await settle();
  const watched = () => [...world.watches].flat().sort();
  return { world, tree, live, filters, settle, edited, outline, watched };
}

describe('grouping', () => {
  const states = [
    { key: 'data', file: '/w/apps/data.yaml' },
    { key: 'main', file: '/w/helmfile.yaml' },
  ];
  const dev = deployment(
    [
      release('db', { state: 'data', namespace: 'store', kubeContext: 'other' }),
      release('web', { labels: [['tier', 'front']] }),
    ],
    { states },
  );

  test.each([
    [{ by: 'file' }, 'apps/data.yaml: db; helmfile.yaml: web'],
    [{ by: 'namespace' }, 'shop: web; store: db'],
    [{ by: 'context' }, 'main: web; other: db'],
    [{ by: 'label', key: 'tier' }, 'tier=front: web; no tier label: db'],
  ])('%j', async (grouping, expected) => {
    const { filters, settle, outline } = await open({ dev });
    await filters.choose({ grouping });
    await settle();
    const lines = expected.split('; ').flatMap((group) => {
      const [label, name] = group.split(': ');
      return [`  ${label} (1)`, `    ${name} (not installed)`];
    });
    expect(await outline()).toEqual(['helmfile.yaml (dev)', ...lines]);
  });
});

test('a newer version shows on its row for as long as the server knows of one, and needs no attention', async () => {
  const { world, tree, edited, settle, filters, outline } = await open(
    { dev: deployment([release('web'), release('db')]) },
    { 'shop/web': recorded('deployed'), 'shop/db': recorded('deployed') },
  );
  const descriptions = async () => {
    await edited();
    await settle();
    const rows = await tree.getChildren((await tree.getChildren())[0]);
    return rows.map((row) => tree.getTreeItem(row).description);
  };
  const plain = '1.0.0 · r1 · shop';
  world.newer = [['web', '2.0.0']];
  expect(await descriptions()).toEqual(['1.0.0 · r1 · 2.0.0 available · shop', plain]);
  await filters.choose({ onlyAttention: true });
  await settle();
  expect(await outline()).toContain('  Nothing needs attention');
  await filters.choose({ onlyAttention: false });
  world.newer = [];
  expect(await descriptions()).toEqual([plain, plain]);
});

test('a burst of 1,000 events redraws only the rows that changed, in a few batches', async () => {
  const releases = Array.from({ length: 1000 }, (_, index) => release(`r${index}`));
  const { world, tree, live } = await open({ dev: deployment(releases) });
  const batches = [];
  tree.onDidChangeTreeData((nodes) => batches.push(nodes));

  for (let event = 0; event < 1000; event++) {
    world.records[`shop/r${event % 100}`] = recorded('deployed', event);
    live.refresh();
    if (event % 20 === 0) await vi.advanceTimersByTimeAsync(1);
  }
  await vi.advanceTimersByTimeAsync(500);

  expect(batches.length).toBeLessThanOrEqual(4);
  const redrawn = new Set(batches.flat().map((node) => node.release.name));
  expect(redrawn).toEqual(new Set(releases.slice(0, 100).map(({ name }) => name)));
});

test('a lone event reaches the editor without a wait', async () => {
  const { world, tree, live } = await open({ dev: deployment([release('web'), release('db')]) });
  const redraw = vi.fn();
  tree.onDidChangeTreeData(redraw);
  world.records['shop/web'] = recorded('deployed');
  live.refresh();
  await vi.advanceTimersByTimeAsync(1);
  expect(redraw.mock.calls).toMatchObject([[[{ release: { name: 'web' } }]]]);
});

test('a steady stream of events leaves the editor time to redraw', async () => {
  const { world, tree, live } = await open({ dev: deployment([release('web')]) });
  const times = [];
  tree.onDidChangeTreeData(() => times.push(Date.now()));
  for (let revision = 1; revision <= 40; revision++) {
    world.records['shop/web'] = recorded('deployed', revision);
    live.refresh();
    await vi.advanceTimersByTimeAsync(50);
  }
  const gaps = times.slice(1).map((time, index) => time - times[index]);
  expect(gaps.length).toBeGreaterThan(5);
  expect(Math.min(...gaps)).toBeGreaterThan(200);
});

test('an edit that changes no row redraws nothing, and rows get the new declaration', async () => {
  const { world, tree, edited } = await open({ dev: deployment([release('web')]) });
  const [node] = await tree.getChildren((await tree.getChildren())[0]);
  const redraw = vi.fn();
  tree.onDidChangeTreeData(redraw);
  const declaration = { file: '/w/helmfile.yaml', range: { start: { line: 9 } } };
  world.environments.dev = deployment([release('web', { declaration })]);
  await edited();
  expect(redraw).not.toHaveBeenCalled();
  expect(node.release.declaration).toBe(declaration);
});

test('a broken file keeps its last good rows, marked stale, until it is mended', async () => {
  const { world, tree, edited, outline } = await open({ dev: deployment([release('web')]) });
  world.environments.dev = deployment([], { failures: [{ message: 'Bad YAML.' }] });
  await edited();
  await edited();
  expect(await outline()).toEqual([
    'helmfile.yaml (dev)',
    '  Bad YAML.',
    '  Ask helmfile itself (if you think that this loads)',
    '  web (not installed)',
  ]);
  const [, , row] = await tree.getChildren((await tree.getChildren())[0]);
  expect(tree.getTreeItem(row).accessibilityInformation.label).toContain('stale');

  world.environments.dev = deployment([release('api')]);
  await edited();
  expect(await outline()).toEqual(['helmfile.yaml (dev)', '  api (not installed)']);
});

test('stuck releases count on the badge, and the attention filter keeps them', async () => {
  const dev = deployment(['a', 'b', 'c'].map((name) => release(name)));
  const { world, tree, filters, settle, outline } = await open(
    { dev },
    {
      'shop/a': recorded('failed'),
      'shop/b': recorded('deployed'),
      'shop/c': recorded('uninstalling'),
    },
  );
  expect(tree.view.badge).toEqual({ value: 2, tooltip: '2 stuck releases' });
  await filters.choose({ onlyAttention: true });
  await settle();
  expect((await outline()).slice(1)).toEqual(['  a (failed)', '  c (uninstalling)']);
  // A command on the entry's row must not reach the rows that the filter hides.
  expect((await tree.getChildren())[0]).toMatchObject({ filtered: true, releases: { length: 2 } });

  world.records['shop/a'] = world.records['shop/c'] = recorded('deployed');
  await settle();
  expect(tree.view.badge).toBeUndefined();
  expect((await outline()).slice(1)).toEqual(['  Nothing needs attention']);
});

test('health counts on the badge and under the filter, and unknown health is not called fine', async () => {
  const dev = deployment(['a', 'b'].map((name) => release(name)));
  const { live, tree, filters, settle, outline } = await open(
    { dev },
    { 'shop/a': recorded('failed'), 'shop/b': recorded('deployed') },
  );
  let health: object = { text: '1 missing', attention: true, missing: true };
  const checked = { kind: 'upToDate', text: 'up to date' };
  live.addNotes(({ target }) =>
    target.name === 'b' ? [{ kind: 'health', ...health }, checked] : [],
  );
  await filters.choose({ onlyAttention: true });
  await settle();
  expect(tree.view.badge).toEqual({ value: 2, tooltip: '1 stuck release, 1 unhealthy release' });
  const [, row] = await tree.getChildren((await tree.getChildren())[0]);
  expect(live.notesOf(row).map(({ text }) => text)).toEqual(['1 missing']);

  health = { text: '', unknown: true };
  await filters.choose({ selectors: ['name=b'] });
  await settle();
  expect((await outline()).slice(1)).toEqual(['  The health of 1 release is not known']);
});

describe('no more is watched than is shown', () => {
  const dev = deployment([release('web'), release('db', { namespace: 'store' })]);

  test('namespaces follow the filter and the connection', async () => {
    const { world, filters, settle, outline, watched } = await open({ dev });
    expect(watched()).toEqual(['shop', 'store']);
    await filters.choose({ selectors: ['name=db'] });
    await settle();
    expect(watched()).toEqual(['store']);
    world.connected = false;
    await settle();
    expect(watched()).toEqual([]);
    expect(await outline()).toEqual([
      'Connect to see live status',
      'helmfile.yaml (dev)',
      '  db (unknown)',
    ]);
  });

  test('details and payloads are read only while their row can be seen', async () => {
    const { world, tree, settle } = await open({ dev }, { 'shop/web': recorded('deployed') });
    let opened = 0;
    tree.addDetails({
      order: 1,
      applies: ({ status }) => status.kind === 'recorded',
      open: () => (
        opened++,
        { children: () => [{ kind: 'detail', item: {} }], dispose: () => opened-- }
      ),
    });
    await settle();
    expect(opened).toBe(0);
    const [entry] = await tree.getChildren();
    const [web] = await tree.getChildren(entry);
    expect(await tree.getChildren(web)).toHaveLength(1);

    const after = async (action) => (world.charts.clear(), action(), await settle(), opened);
    expect(await after(() => tree.view.setVisible(false))).toBe(0);
    expect([...world.charts]).toEqual([]);
    expect(await after(() => tree.view.setVisible(true))).toBe(1);
    expect([...world.charts]).toEqual(['web']);
    expect(await after(() => tree.view.collapse(entry))).toBe(0);
    expect([...world.charts]).toEqual([]);
  });
});

describe('Not declared', () => {
  const records = () => ({ 'shop/web': recorded('deployed'), 'shop/old': recorded('deployed') });
  const listed = ['  Not declared (1)', '    old (deployed)'];
  const dev = deployment([release('web')]);
  const unknown = (field) => [{ field, reason: 'exec' }];

  test.each([
    ['nothing declares it', [], true],
    ['another environment does', [release('old')], false],
    ['a disabled release does', [release('old', { enabled: false })], false],
    ['another name for the cluster does', [release('old', { kubeContext: 'alias' })], false],
    ['a context that is not known here may', [release('old', { kubeContext: 'theirs' })], false],
    [
      'an unknown namespace may',
      [release('old', { namespace: '?', unknown: unknown('namespace') })],
      false,
    ],
    ['only a namesake in another namespace', [release('old', { namespace: 'x' })], true],
    ['only a namesake in another cluster', [release('old', { kubeContext: 'other' })], true],
  ])('when %s', async (_name, releases, shown) => {
    const { outline } = await open({ dev, prod: deployment(releases) }, records());
    expect((await outline()).slice(2)).toEqual(shown ? listed : []);
  });

  test('is left out while the state itself is not fully known', async () => {
    const { outline } = await open({ dev: { ...dev, gaps: [{ reason: 'remote' }] } }, records());
    expect(await outline()).not.toContain(listed[0]);
  });

  test('says that it is not certain while another environment is broken', async () => {
    const prod = deployment([], { failures: [{ message: 'Bad.' }] });
    const { tree } = await open({ dev, prod }, records());
    const group = tree.getTreeItem((await tree.getChildren((await tree.getChildren())[0])).at(-1));
    expect(group.description).toBe('1 · not certain');
    expect(group.tooltip).toContain('helmfile.yaml in prod');
  });

  test('counts the default environment, which exists without being declared', async () => {
    const { world, edited, outline } = await open({ dev }, records());
    world.implicit = deployment([release('old')]);
    await edited();
    expect(await outline()).not.toContain(listed[0]);
  });

  test('is left out while an entry file may still be missing', async () => {
    const { world, edited, outline } = await open({ dev }, records());
    expect(await outline()).toContain(listed[0]);
    world.provisional = true;
    await edited();
    expect(await outline()).not.toContain(listed[0]);
  });

  test('has no doubt for a default environment that does not load', async () => {
    const half = [release('<unknown>', { unknown: unknown('name') })];
    const broken = deployment(half, { failures: [{ message: 'No such key.' }] });
    const { tree } = await open({ dev, default: broken }, records());
    const group = (await tree.getChildren((await tree.getChildren())[0])).at(-1);
    expect(tree.getTreeItem(group)).toMatchObject({ label: 'Not declared', description: '1' });
  });

  test('keeps a namespace whose last entry was deleted', async () => {
    const { world, edited, outline } = await open(
      { dev: deployment([release('web'), release('old', { namespace: 'store' })]) },
      { 'store/old': recorded('deployed') },
    );
    world.environments.dev = dev;
    await edited();
    expect((await outline()).slice(2)).toEqual(listed);
  });
});
