// Holds our model of each version of helmfile to the answers that were recorded from it.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { newestHelmfile } from '../../../common/src/capabilities';
import { load } from '../../../server/src/state';
import { readString } from '../../../server/src/state/schema';
import { answersFolder, ourAnswer, type Answer } from '../../oracle/versions/answer';
import { cases } from '../../oracle/versions/cases';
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

// No recorded version lies in these ranges, so the expectations are from helmfile's source.
test.each([
  ['1.0.0', 'a repeated key in a state file', 'z'],
  ['1.1.8', 'an environment in two bases', '{"b":2,"c":2}'],
  ['1.2.1', 'an environment in two bases', '{"a":1,"b":2,"c":2}'],
  ['1.2.3', 'nulls and lists between layers', '{"gone":1,"l":[9,2,3],"m":{"k":1}}'],
  ['1.3.0', 'nulls and lists between layers', '{"gone":1,"l":[9],"m":{"k":1},"only":null}'],
  ['1.4.1', 'a list from a helmfiles entry', '[{"f":1,"l":[9,2]},"int"]'],
  ['1.4.2', 'a list from a helmfiles entry', '[{"f":1,"l":[9]},"int"]'],
  ['1.4.5', 'a list from --state-values-file', '{"l":[9]}'],
  ['1.6.0', 'an OCI chart locked by its last name', '2.0.0'],
])('helmfile %s on %s', (version, name, shown) => {
  const { list } = ourAnswer(cases[name], version);
  expect(list[0].split(' | ').at(-1)).toBe(shown);
});

test.each([
  ['1.1.7', 'bases: [b.yaml]\nhelmBinary: own\n', undefined],
  ['1.1.8', 'bases: [b.yaml]\nhelmBinary: own\n', 'own'],
  ['1.3.0', 'helmBinary: own\n---\nreleases: []\n', undefined],
  ['1.3.1', 'helmBinary: own\n---\nreleases: []\n', 'own'],
])('the helmBinary of helmfile %s on %j', (helmfileVersion, text, expected) => {
  const files = filesOf({ 'helmfile.yaml': text, 'b.yaml': 'releases: []\n' });
  const { fields } = load({ files, cwd: ROOT, helmfileVersion }).visits[0].state;
  expect(readString(fields.get('helmBinary')?.value)).toBe(expected);
});
