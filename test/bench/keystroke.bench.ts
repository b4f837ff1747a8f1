import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { builtServer } from '../rig/build';
import { root } from '../rig/files';
import { helmfile } from '../rig/helmfile';
import { median, medianTime, timed, versus, type Row } from './measure';
import { startTypist, type Server } from './typist';
import { anchoredWorkspace, plainWorkspace, templatedWorkspace } from './workspaces';

export async function run(): Promise<Row[]> {
  const command = [await builtServer()];
  const inOneFile = (folder: string) =>
    typingTime({ command, folder }, 'helmfile.yaml', 'app-500', 40);
  const plain = plainWorkspace(1000);
  const [ours, anchored] = [await inOneFile(plain), await inOneFile(anchoredWorkspace(1000))];
  // With a thousand anchors it takes far longer, so it is given the easier file for both.
  const theirs = await typingTime(yamlLanguageServer(plain), 'helmfile.yaml', 'app-500', 8);

  const folder = templatedWorkspace();
  const templated = await typingTime(
    { command, folder },
    'teams/team-25.yaml.gotmpl',
    'app-25-9',
    40,
  );
  const listing = await medianTime(2, async () => {
    const args = ['-e', 'dev', 'list', '--skip-charts', '--output', 'json'];
    const { stdout } = await helmfile(args, { cwd: folder });
    assert.equal((JSON.parse(stdout) as unknown[]).length, 1000);
  });
  return [
    versus(
      'Keystroke to diagnostics, one plain file of 1,000 releases',
      ours,
      ['yaml-language-server', theirs],
      10,
    ),
    versus(
      'The same, with block scalars and anchors',
      anchored,
      ['It, on the file without them', theirs],
      10,
    ),
    versus(
      'The same, templated: 1,000 releases, 50 files, 5 environments',
      templated,
      ['`helmfile list`', listing],
      20,
    ),
  ];
}

async function typingTime(server: Server, file: string, marker: string, count: number) {
  const typist = await startTypist(server, file, marker);
  const times: number[] = [];
  for (let round = 0; round < count; round++) {
    // The pace of a fast typist, so that checks of other environments get in the way as they would.
    await setTimeout(100);
    times.push(await timed(() => typist.keystroke()));
  }
  await typist.stop();
  return median(times);
}

function yamlLanguageServer(folder: string): Server {
  const program = createRequire(import.meta.url).resolve(
    'yaml-language-server/bin/yaml-language-server',
  );
  const schema = pathToFileURL(join(root, 'schema/helmfile.schema.json')).href;
  const yaml = {
    validate: true,
    schemaStore: { enable: false },
    kubernetesCRDStore: { enable: false },
    schemas: { [schema]: ['helmfile.yaml'] },
  };
  return { command: [program], folder, settings: { yaml } };
}
