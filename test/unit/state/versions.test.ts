// Holds our model of each version of helmfile to the answers that were recorded from it.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { newestHelmfile } from '../../../common/src/capabilities';
import { diagnose } from '../../../server/src/rules';
import { listReleases, load } from '../../../server/src/state';
import { answersFolder, listAnswer, type Answer } from '../../oracle/versions/answer';
import { cases, type Case } from '../../oracle/versions/cases';
import { filesOf, ROOT } from '../rules/fixture';

const recordings = new Map<string, Record<string, Answer>>(
  readdirSync(answersFolder).map((name) => [
    basename(name, '.json'),
    JSON.parse(readFileSync(join(answersFolder, name), 'utf8')),
  ]),
);

describe.each([...recordings])('helmfile %s', (version, answers) => {
  test.each(Object.entries(cases))('%s', (name, each) => {
    expect(ourAnswer(each, version)).toEqual(answers[name]);
  });
});

test('with no version, the newest that was recorded is assumed', () => {
  const answers = Object.entries(cases).map(([name, each]) => [name, ourAnswer(each, undefined)]);
  expect(Object.fromEntries(answers)).toEqual(recordings.get(newestHelmfile));
});

function ourAnswer({ files, syncs, ...flags }: Case, helmfileVersion: string | undefined): Answer {
  const loaded = load({
    variables: {},
    ...flags,
    files: filesOf(files),
    cwd: ROOT,
    helmfileVersion,
  });
  const { exitCode, rows } = listReleases(loaded, flags.selectors ?? []);
  const list = listAnswer(exitCode, () => rows);
  if (!syncs) return { list };
  const onError = (error: unknown) => {
    throw error;
  };
  const fails = diagnose(loaded, { onError }).some(({ severity }) => severity === 'error');
  return { list, sync: fails ? 'fails' : 'works' };
}
