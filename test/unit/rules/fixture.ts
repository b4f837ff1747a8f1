// A fixture is a workspace in one string. A line `=== path` starts a file, the first of which is
// the entry; without one, it is `helmfile.yaml`. `‹code|text›` marks an expected error on `text`,
// and `‹warning code|text›` one of another severity.
import { posix } from 'node:path';
import type { ClientState, RuleLevel } from '../../../common/src/protocol';
import {
  ChartFinder,
  finished,
  helmFoldersOf,
  newestHelm,
  type ChartFiles,
} from '../../../server/src/charts';
import {
  combine,
  diagnose,
  diagnoseCharts,
  joinDiagnoses,
  type Diagnostic,
  type Fix,
} from '../../../server/src/rules';
import { discoverEnvironments, load, type LoadOptions } from '../../../server/src/state';

export type Texts = Record<string, string>;

export interface Settings extends Partial<
  Pick<LoadOptions, 'helmfileVersion' | 'variables' | 'namespace'>
> {
  clusters?: ClientState['clusters'];
  orphan?: boolean;
  otherYamlChecker?: boolean;
  levels?: Record<string, RuleLevel>;
  onError?: (error: unknown, code: string) => void;
  encoding?: 'utf-8-bom' | 'utf-16';
}

export interface Case extends Settings {
  name: string;
  fixture: string;
  /** Stands in one of the messages. */
  says?: string;
  /** Stands in one of the files after the first fix of the first diagnostic. */
  fixed?: string;
  /**
   * What shows the real helmfile failing or not, in place of `template`. False where the pinned
   * version, offline, cannot tell.
   */
  real?: string[] | false;
}

const MARK = /‹(?:(warning|information|hint) )?([a-z-]+)\|([^‹›]*)›/;
export const ROOT = '/work space';

export const CHART = { 'chart/Chart.yaml': 'apiVersion: v2\nname: chart\nversion: 1.0.0\n' };

export function parseFixture(fixture: string) {
  const body = fixture.replace(/^\n/, '');
  const [, ...pieces] = (body.startsWith('=== ') ? body : `=== helmfile.yaml\n${body}`).split(
    /^=== (.+)\n/m,
  );
  const texts: Texts = {};
  const expected: string[] = [];
  for (let index = 0; index < pieces.length; index += 2) {
    const file = pieces[index];
    let text = pieces[index + 1];
    const marks = [];
    // Marks nest, so the inner ones go first, and their places are settled at the end.
    for (let match; (match = MARK.exec(text));) {
      const head = match[0].length - match[3].length - 1;
      for (const mark of marks) {
        const shift = (at: number) =>
          at <= match.index ? 0 : at < match.index + match[0].length ? head : head + 1;
        [mark.start, mark.end] = [mark.start - shift(mark.start), mark.end - shift(mark.end)];
      }
      marks.push({
        severity: match[1] ?? 'error',
        code: match[2],
        start: match.index,
        end: match.index + match[3].length,
      });
      text = text.slice(0, match.index) + match[3] + text.slice(match.index + match[0].length);
    }
    texts[file] = text;
    expected.push(...marks.map((mark) => label(file, text, mark)));
  }
  return { texts: { ...texts, ...CHART }, expected: expected.sort() };
}

/** Checks the first file in all its environments, as the editor does. */
export function check(texts: Texts, settings: Settings = {}): Diagnostic[] {
  const files = filesOf(texts, settings.encoding);
  const entry = Object.keys(texts)[0].replace(/^(helmfile\.d)\/.*/, '$1');
  const options = { variables: {}, ...settings, files, cwd: ROOT, file: `${ROOT}/${entry}` };
  const onError = (error: unknown) => {
    throw error;
  };
  const loads = discoverEnvironments(options).checked.map((environment) =>
    load({ ...options, environment }),
  );
  const ofStates = loads.map((one) => ({
    entry,
    environment: one.environment,
    diagnostics: diagnose(one, { onError, ...settings }),
  }));
  // A fixture has Helm's files under `.helm`.
  const folders = helmFoldersOf({
    HELM_CONFIG_HOME: `${ROOT}/.helm`,
    HELM_CACHE_HOME: `${ROOT}/.helm`,
  });
  const finder = new ChartFinder(files, folders, newestHelm);
  const ofCharts = loads.map((one) => ({
    entry,
    environment: one.environment,
    ...finished(diagnoseCharts(one, { onError, ...settings, finder })),
  }));
  return combine([...ofStates, ...joinDiagnoses(ofCharts)], {
    // No fixture has a remote chart itself, so this hint would stand on each.
    levels: settings.levels ?? { 'chart-not-fetched': 'off' },
    textOf: (file) => texts[nameOf(file)],
  });
}

export function labelsOf(diagnostics: Diagnostic[], texts: Texts): string[] {
  return diagnostics
    .map(({ span, ...rest }) =>
      label(nameOf(span.file), texts[nameOf(span.file)] ?? '', { ...span, ...rest }),
    )
    .sort();
}

export function applyFix(texts: Texts, { edits, create, rename }: Fix): Texts {
  const result = { ...texts };
  for (const { span, text } of edits.toSorted((a, b) => b.span.start - a.span.start)) {
    const name = nameOf(span.file);
    result[name] = result[name].slice(0, span.start) + text + result[name].slice(span.end);
  }
  if (create) result[nameOf(create.file)] = create.text;
  const renamed = (name: string) =>
    rename && name === nameOf(rename.from) ? nameOf(rename.to) : name;
  return Object.fromEntries(Object.entries(result).map(([name, text]) => [renamed(name), text]));
}

export const nameOf = (file: string) => posix.relative(ROOT, file);

function label(file: string, text: string, { severity, code, start, end }) {
  const lines = text.slice(0, start).split('\n');
  return `${file}:${lines.length}:${lines.at(-1).length + 1} ${severity} ${code} ${text.slice(start, end)}`;
}

export function filesOf(texts: Texts, encoding?: Settings['encoding']): ChartFiles {
  const paths = new Map(Object.entries(texts).map(([name, text]) => [`${ROOT}/${name}`, text]));
  const list = (folder: string) => {
    const below = [...paths.keys()].filter((path) => path.startsWith(`${folder}/`));
    return below.length > 0
      ? [...new Set(below.map((path) => path.slice(folder.length + 1).split('/')[0]))]
      : undefined;
  };
  return {
    read: (path) =>
      paths.has(path)
        ? { text: paths.get(path), encoding }
        : { problem: list(path) ? 'folder' : 'missing' },
    bytes: (path) => (paths.has(path) ? Buffer.from(paths.get(path)) : { problem: 'missing' }),
    stat: (path) => (paths.has(path) ? 'file' : list(path) ? 'folder' : 'missing'),
    list,
    realPath: (path) => path,
  };
}
