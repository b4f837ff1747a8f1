import { expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../../rig/files';
import { startClient } from './client';

async function start(files, options = {}) {
  const client = await startClient(writeFiles(files), options);
  onTestFinished(() => client.stop());
  return client;
}

test('a rename right after the start reaches state files that are not open', async () => {
  const base = 'templates:\n  shared:\n    chart: oci://example.com/c\n';
  const cluster =
    'bases: [../base.yaml]\n---\nreleases:\n  - name: a\n    inherit: [{template: shared}]\n';
  const others = Array.from({ length: 3000 }, (_, index) => [
    `z/${index % 300}/${index}.yaml`,
    'kind: Pod\n',
  ]);
  const client = await start({
    ...Object.fromEntries(others),
    ...{ 'base.yaml': base, 'clusters/a.yaml': cluster, 'clusters/b.yaml': cluster },
  });
  await client.open('clusters/a.yaml');
  const { changes } = await client.request('textDocument/rename', {
    textDocument: { uri: client.uri('clusters/a.yaml') },
    position: { line: 4, character: 27 },
    newName: 'common',
  });
  expect(Object.keys(changes).sort()).toEqual(
    ['base.yaml', 'clusters/a.yaml', 'clusters/b.yaml'].map((name) => client.uri(name)),
  );
});

test("another editor's settings leave an environment unchecked", async () => {
  const file = 'helmfile.yaml';
  const client = await start({
    [file]: 'environments:\n  dev:\n  pr-1: {values: [absent.yaml]}\n',
  });
  await client.diagnostics(file, (all) => all.some(({ code }) => code === 'missing-file'));
  const helmfileWorkspace = { environments: { unchecked: ['pr-*'] } };
  await client.notify('workspace/didChangeConfiguration', { settings: { helmfileWorkspace } });
  expect(await client.diagnostics(file, (all) => all.length === 0)).toEqual([]);
});
