// The key table, and the JSON Schema made from it, against the real helmfile's decoder.
import Ajv from 'ajv';
import { describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { isWithin } from '../../../common/src/capabilities';
import { generate } from '../../../scripts/generators/json-schema';
import { settingsOf } from '../../../server/src/state';
import { checkSchema, stateShape, type Shape } from '../../../server/src/state/schema';
import { locateIn, parseYaml } from '../../../server/src/yaml';
import { writeFiles } from '../../rig/files';
import { helmfile } from '../../rig/helmfile';
import { helmfileVersion as version } from '../../rig/tools';

const newestKeySince = '1.7.2';
const { yamlLibrary: library } = settingsOf({ cwd: '/', helmfileVersion: version });
const validate = new Ajv({ strict: false }).compile(JSON.parse(generate()));

/** helmfile lists every fault of a part at once, so one process judges a whole document. */
async function refusedLines(text: string): Promise<number[]> {
  const { stderr } = await helmfile(['list', '--skip-charts'], {
    cwd: writeFiles({ 'helmfile.yaml': text }),
  });
  return [...stderr.matchAll(/^ {2}line (\d+): /gm)]
    .map((match) => Number(match[1]))
    .sort((a, b) => a - b);
}

function faultyLines(text: string): number[] {
  const [document] = parseYaml(text, locateIn('/helmfile.yaml'), { library }).documents;
  const faults = checkSchema(document, { version, library, isUnknown: () => false });
  return faults
    .filter(({ fatal }) => fatal)
    .map(({ origin }) => text.slice(0, origin.start).split('\n').length)
    .sort((a, b) => a - b);
}

/** These have a decoder of their own, which stops at its first fault and reports another line. */
const OWN_DECODER = ['inherit', 'helmfiles', 'defaultInherit'];

/** A document with every key of the table, in which each scalar is `leaf`. */
function everyKey(shape: Shape, leaf: (shape: Shape) => unknown, skipped: string[]): unknown {
  switch (shape.kind) {
    case 'list':
      return [everyKey(shape.item, leaf, skipped)];
    case 'map':
      return { a: everyKey(shape.value, leaf, skipped) };
    case 'either':
      return everyKey(shape.options.at(-1), leaf, skipped);
    case 'record': {
      // The table takes a duration for any string.
      const keys = [...shape.keys].filter(
        ([name]) => !skipped.includes(name) && !(shape.name === 'llm' && name === 'timeout'),
      );
      return Object.fromEntries(
        keys.map(([name, key]) => [name, everyKey(key.shape, leaf, skipped)]),
      );
    }
    case 'any':
      return 'a';
    default:
      return leaf(shape);
  }
}

const fitting = ({ kind }: Shape) => ({ bool: true, int: 1, float: 1.5 })[kind] ?? 'a';

describe('the key table', () => {
  // `environments` cannot share a part with `releases`, whose shape `templates` has too.
  const textOf = (leaf: (shape: Shape) => unknown) =>
    stringify(everyKey(stateShape, leaf, ['releases', ...OWN_DECODER]), {
      aliasDuplicateObjects: false,
    });

  test('helmfile knows exactly the keys that are not newer than it', async () => {
    const text = textOf(fitting);
    const refused = await refusedLines(text);
    expect(faultyLines(text)).toEqual(refused);
    expect(refused.length > 0).toBe(isWithin(version, { until: newestKeySince }));
    expect(validate(parse(text))).toBe(true);
  });

  test.concurrent.for([[true], [1], ['a'], [['a']]])(
    'each key takes or refuses %j as helmfile does',
    async ([leaf]) => {
      const text = textOf(() => leaf);
      const refused = await refusedLines(text);
      expect(refused.length).toBeGreaterThan(10);
      expect(faultyLines(text)).toEqual(refused);
    },
  );
});

test('scalars of every spelling are taken or refused as helmfile does', async () => {
  const spellings = `true True TRUE tRue yes Yes yEs y N on OFF "yes" 'off' "true" "" ~ null "null" 0 1 -1 +5 1.5 -1.5 1e3 0x1f 0o17 017 089 0b11 1_000 1:30 .inf -.inf .nan 5m "3" 2001-01-01 9223372036854775807 9223372036854775808 99999999999999999999 [] {}`;
  const fields = ['wait', 'timeout', 'kubedogQPS', 'version', 'needs', 'labels'];
  const items = spellings
    .split(' ')
    .flatMap((spelling) => fields.map((field) => `  - ${field}: ${spelling}\n`));
  const text = `releases:\n${items.join('')}`;
  const refused = await refusedLines(text);
  expect(refused.length).toBeGreaterThan(100);
  expect(faultyLines(text)).toEqual(refused);
});

test.concurrent.for([
  'releases: [{ wait: yes, atomic: "off", version: 1.10, timeout: 1.5, labels: { a: 1 }, needs: ~ }, ~]',
  'releases: [{ wait: "true" }]',
  'releases: [{ timeout: 5m }]',
  'releases: [{ needs: a }]',
  'releases: [{ cascade: sideways }]',
  'releases: [{ inherit: { template: a, except: [set] } }]',
  'releases: [{ inherit: [{ template: a, other: 1 }] }]',
  'releases: [{ inherit: a }]',
  'releases: [{ tillerless: true }]',
  'environments: { a: ~, b: { defaults: [] } }',
  'defaultInherit: [a]',
  'defaultInherit: { a: b }',
  'helmfiles: [a, { path: b, selectors: [], selectorsInherited: no, values: [c, { d: 1 }] }]',
  'helmfiles: [{ path: a, selector: [] }]',
  'helmDefaults: { namespace: a }',
  'values: []\nx-anchors: {}',
])('the JSON Schema and the table agree with helmfile on %s', async (text, { expect }) => {
  const { stderr } = await helmfile(['list', '--skip-charts'], {
    cwd: writeFiles({ 'helmfile.yaml': text }),
  });
  const parses = !stderr.includes('reading document at index');
  // The schema is not for one version, and an older helmfile refuses more.
  if (isWithin(version, { since: '1.5.2' })) expect(validate(parse(text)), stderr).toBe(parses);
  expect(faultyLines(text).length === 0, stderr).toBe(parses);
});
