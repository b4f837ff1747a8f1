import { helmfileHas, isWithin } from '../../../common/src/capabilities';
import { settingsOf } from '../../../server/src/state';
import { renderOptionsOf } from '../../../server/src/state/sources/rendering';
import { unknownInText } from '../../../server/src/template';
import { toBytes } from '../../../server/src/template/go/bytes';
import { writeFiles } from '../../rig/files';
import { helmfile } from '../../rig/helmfile';
import { helmfileVersion } from '../../rig/tools';
import { run } from '../../unit/template/host';

export const VALUES = `
nothing: null
count: 3
ratio: 1.5
flag: true
word: hello
blank: ""
day: 2020-01-02
huge: 18446744073709551615
items: [b, a, 2, null]
nested: {a: {b: 1, c: [1, 2]}, zero: 0, none: null, empty: {}}
`;

const FILES = {
  '_helpers.tpl':
    '{{ define "greet" }}hi {{ . }}{{ end }}{{ define "twice" }}{{ include "greet" . }}\n{{ template "greet" . }}{{ end }}',
  'data/a.txt': 'A {{ .Values.count }}\n',
  'data/b.yaml': 'x: [1, 2.5]\n',
  'data/inner/c.txt': 'C',
};

const ENV = { TZ: 'UTC', COLOUR: 'green', EMPTY: '' };

export interface Difference {
  template: string;
  helmfile: string;
  ours: string;
}

const settings = settingsOf({ cwd: '/', helmfileVersion });
/** The semver library of these versions refuses a leading zero, and we do not. */
const isStrictAboutZeros = isWithin(helmfileVersion, { until: '1.1.3' });
const leadingZero = /^(?=[^]*semver)[^]*"v?0\d/;
const FAILS = '(fails)';
const GROUP = 100;
const isParallel = helmfileHas(helmfileVersion, 'parallelFolders');
/** Where a failure ends the folder, each one takes a process, so only a sample is tried. */
const mostFailing = isParallel ? Infinity : 6;

/** Renders each template with helmfile and with the engine, and lists where they disagree. */
export async function differences(templates: readonly string[]): Promise<Difference[]> {
  const cases = [...new Set(templates)].flatMap((template) => {
    const ours = answer(template);
    return ours ? [{ template, ours }] : [];
  });
  const textsOf = (fails: boolean) =>
    cases
      .filter(({ ours }) => (typeof ours === 'string') === fails)
      .map(({ template }) => template);
  // A failure takes its whole file with it, so those expected to fail each get their own.
  const [sound, failing] = [textsOf(false), textsOf(true).slice(0, mostFailing)];
  const groups = Array.from({ length: Math.ceil(sound.length / GROUP) }, (_, index) =>
    sound.slice(index * GROUP, (index + 1) * GROUP),
  );
  const results = await realResults([...groups, ...failing.map((template) => [template])]);
  const again = sound.filter((template) => !results.has(template));
  for (const entry of await realResults(again.map((template) => [template]))) results.set(...entry);

  const asked = new Set([...sound, ...failing]);
  return cases.flatMap(({ template, ours }) => {
    if (!asked.has(template) || (isStrictAboutZeros && leadingZero.test(template))) return [];
    const real = results.get(template);
    if (typeof ours === 'string' ? !real : real?.equals(ours)) return [];
    return [{ template, helmfile: real?.toString() ?? FAILS, ours: ours.toString() }];
  });
}

/**
 * The engine's output, or its reason for failing. Past a limit, or with an unknown, it claims
 * nothing that could be wrong, and there is no answer.
 */
export function answer(template: string): Buffer | string | undefined {
  const world = {
    values: VALUES,
    files: FILES,
    env: ENV,
    options: { ...renderOptionsOf(settings), inline: true },
  };
  const { text, faults, mutated } = run(template, world);
  // helmfile prints its own data with an address in it, and shares it among the templates of a group.
  if (mutated || text.includes('{{default ')) return undefined;
  if (faults.some(({ kind }) => kind === 'limit')) return undefined;
  const fault = faults.find(({ certain }) => certain);
  if (fault) return `${FAILS} ${fault.message}`;
  return faults.length > 0 || unknownInText(text) ? undefined : toBytes(text);
}

/**
 * One process serves all groups: the files of a folder load side by side, and one that fails is
 * absent. An older helmfile stops at that file, and is run again on the rest.
 */
async function realResults(groups: readonly string[][]): Promise<Map<string, Buffer>> {
  if (groups.length === 0) return new Map();
  const templates = groups.flat();
  const values = VALUES.replaceAll('\n', '\n  ');
  let next = 0;
  const states = groups.map((group, index) => {
    const items = group.map(
      () => `  - R${next}R{{ tpl (readFile "cases/${next++}.txt") . | b64enc }}R\n`,
    );
    return [
      `${String(index).padStart(5, '0')}.yaml.gotmpl`,
      `values:\n- ${values}\n---\napiVersions:\n${items.join('')}`,
    ];
  });
  const cwd = writeFiles({
    ...FILES,
    ...Object.fromEntries(templates.map((text, index) => [`cases/${index}.txt`, text])),
    ...Object.fromEntries(states),
  });
  const { stdout } = await helmfile(['-f', '.', 'build'], { cwd, env: ENV });
  const found = [...stdout.matchAll(/- R(\d+)R(\S*)R$/gm)];
  const results = new Map(
    found.map(([, index, text]) => [templates[Number(index)]!, Buffer.from(text!, 'base64')]),
  );
  const failed = groups.findIndex(([first]) => !results.has(first));
  if (isParallel || failed < 0) return results;
  return new Map([...results, ...(await realResults(groups.slice(failed + 1)))]);
}
