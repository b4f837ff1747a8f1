import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { builtServer } from '../rig/build';
import { root } from '../rig/files';
import { helmfile } from '../rig/helmfile';
import { machineAtRest, median, medianTime, timed, versus, type Row } from './measure';
import { startTypist, type Server, type Typist } from './typist';
import { anchoredWorkspace, plainWorkspace, templatedWorkspace } from './workspaces';

export async function run(): Promise<Row[]> {
  const command = [await builtServer()];
  const inOneFile = (server: Server) => startTypist(server, 'helmfile.yaml', 'app-500');
  const plain = plainWorkspace(1000);
  const [ours, anchored, theirs] = await typingTimes([
    [await inOneFile({ command, folder: plain }), 6],
    [await inOneFile({ command, folder: anchoredWorkspace(1000) }), 6],
    // With a thousand anchors it takes far longer, so it is given the easier file for both.
    [await inOneFile(yamlLanguageServer(plain)), 2],
  ]);

  const folder = templatedWorkspace();
  const [templated] = await typingTimes([
    [await startTypist({ command, folder }, 'teams/team-25.yaml.gotmpl', 'app-25-9'), 4],
  ]);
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

/** Each types so many keys, in ten turns, so that a slow spell of the machine meets all of them. */
async function typingTimes(typists: [Typist, keys: number][]): Promise<number[]> {
  const times = typists.map((): number[] => []);
  for (let turn = 0; turn < 10; turn++) {
    for (const [index, [typist, keys]] of typists.entries()) {
      await machineAtRest();
      for (let key = 0; key < keys; key++) {
        // The pace of a fast typist, so that checks of other environments get in the way as they would.
        await setTimeout(100);
        times[index].push(await timed(() => typist.keystroke()));
      }
    }
  }
  for (const [typist] of typists) await typist.stop();
  return times.map(median);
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
