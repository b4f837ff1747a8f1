// Holds the recorded answers to the helmfile under test. With `--update`, it records them anew. A
// version with no recording gets one, except in CI, where our model is held to it directly.
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { writeFiles } from '../../rig/files';
import { helmfileVersion } from '../../rig/tools';
import { theirs } from '../state/compare';
import { answersFolder, listAnswer, ourAnswer, type Answer } from './answer';
import { cases, type Case } from './cases';

/** Helm as it is, but for what needs a cluster. It still parses the flags of an upgrade. */
const helmWithoutCluster = `#!/bin/sh
case "$1" in
  version) exec helm "$@" ;;
  upgrade) exec helm "$@" --help ;;
esac
`;

test(
  `the recording is what helmfile ${helmfileVersion} answers`,
  { timeout: 900_000 },
  async () => {
    const answers: Record<string, Answer> = {};
    for (const [name, each] of Object.entries(cases)) answers[name] = await ask(each);
    const file = join(answersFolder, `${helmfileVersion}.json`);
    if (process.env.CI && !existsSync(file)) {
      const ours = Object.entries(cases).map(([name, each]) => [
        name,
        ourAnswer(each, helmfileVersion),
      ]);
      return expect(Object.fromEntries(ours)).toEqual(answers);
    }
    const style = { ...(await resolveConfig(file)), filepath: file };
    await expect(await format(JSON.stringify(answers), style)).toMatchFileSnapshot(file);
  },
);

async function ask({ files, syncs, ...flags }: Case): Promise<Answer> {
  const cwd = writeFiles({ ...files, 'helm.sh': helmWithoutCluster });
  const { exitCode, stdout } = await theirs(cwd, flags, 'list', '--skip-charts', '--output=json');
  const list = listAnswer(exitCode, () => JSON.parse(stdout));
  if (!syncs) return { list };
  const helm = join(cwd, 'helm.sh');
  chmodSync(helm, 0o755);
  const sync = await theirs(cwd, flags, `--helm-binary=${helm}`, 'sync', '--skip-deps');
  return { list, sync: sync.exitCode === 0 ? 'works' : 'fails' };
}
