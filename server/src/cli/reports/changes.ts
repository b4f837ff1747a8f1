// The reports of `changes`: for a terminal, for a pull request's comment, and for programs.
import {
  changeWords,
  differenceText,
  extentOf,
  objectText,
  releaseText,
  tallyOf,
} from '../../../../common/src/change-wording';
import type {
  ChangeKind,
  ChangeReport,
  ReleaseChange,
} from '../../../../common/src/changes-protocol';
import { groupBy } from '../../../../common/src/collections';
import { listed, shortened } from '../../../../common/src/wording';
import { printable, type Colors } from './human';

const tints: Record<ChangeKind, 'green' | 'red' | 'yellow' | 'cyan' | 'magenta'> = {
  added: 'green',
  enabled: 'green',
  removed: 'red',
  disabled: 'red',
  moved: 'yellow',
  changed: 'cyan',
  unknown: 'magenta',
};

/** How many lines of one kind a release gets, and how long each may be. JSON has them all. */
const mostLines = 25;
const longestLine = 300;
/** GitHub refuses a comment of more than 65,536 characters. */
const longestComment = 60_000;

export function humanChanges(report: ChangeReport, base: string, colors: Colors): string {
  const sections = [...groupBy(report.changes, ({ environment }) => environment)].map(
    ([environment, changes]) => [
      colors.bold(printable(environment)),
      ...changes.flatMap((change) => [
        `  ${printable(releaseText(change))}: ${colors[tints[change.change]](changeWords[change.change])}`,
        ...detailsOf(change).map((line) => `    ${printable(line)}`),
      ]),
      '',
    ],
  );
  return `${[...sections.flat(), summaryOf(report, base, printable)].join('\n')}\n`;
}

export function markdownChanges(report: ChangeReport, base: string): string {
  const { changes, problems, notes } = report;
  const head = [
    '### Helmfile changes\n',
    `${summaryOf(report, base, code)}\n`,
    ...capped(problems).map((problem) => `> **Incomplete.** ${code(problem)}\n`),
    ...capped(notes).map((note) => `> ${code(note)}\n`),
  ];
  const rowOf = (change: ReleaseChange) => {
    const what = changeWords[change.change] + (change.leftInstalled ? ', **stays installed**' : '');
    const cells = [change.environment, releaseText(change)].map(code);
    return `| ${[...cells, what, code(extentOf(change))].join(' | ')} |`;
  };
  const foldOf = (change: ReleaseChange) => {
    const lines = detailsOf(change).map(printable);
    const runs = lines.join().match(/`+/g) ?? [];
    const fence = '`'.repeat(Math.max(2, ...runs.map(({ length }) => length)) + 1);
    const title = `${releaseText(change)} in ${change.environment}`;
    return `\n<details><summary><code>${entities(title)}</code></summary>\n\n${[`${fence}text`, ...lines, fence].join('\n')}\n\n</details>`;
  };

  // What stays installed comes first, so that no limit cuts it off.
  const ordered = changes.toSorted((a, b) => Number(b.leftInstalled) - Number(a.leftInstalled));
  const table = ['| Environment | Release | Change | Differs in |', '| --- | --- | --- | --- |'];
  const body = changes.length > 0 ? [...table, ...ordered.map(rowOf), ...ordered.map(foldOf)] : [];
  let room = longestComment - head.join('\n').length;
  const kept = body.filter((text) => (room -= text.length + 1) > 0);
  const cut = '\nThe rest does not fit into a comment. `helmfile-ls changes` prints it all.';
  return `${[...head, ...kept, ...(kept.length < body.length ? [cut] : [])].join('\n').trimEnd()}\n`;
}

export function jsonChanges({ changes }: ChangeReport): string {
  const rows = changes.map((change) => ({
    ...change,
    objects: change.objects?.map(({ change, kind, name, fields }) => ({
      change,
      kind,
      name,
      fields,
    })),
  }));
  return `${JSON.stringify(rows, undefined, 2)}\n`;
}

function summaryOf(report: ChangeReport, base: string, quote: (text: string) => string): string {
  const { changes, environments, problems } = report;
  const affected = new Set(changes.map(({ environment }) => environment));
  const names = (wanted: boolean) =>
    listed(environments.filter((name) => affected.has(name) === wanted).map(quote), 20);
  if (changes.length === 0 && problems.length > 0)
    return `Not all could be compared with ${quote(base)}.`;
  if (changes.length === 0) return `No release has changed since ${quote(base)}.`;
  const rest = names(false) && problems.length === 0 ? ` None has changed in ${names(false)}.` : '';
  return `Releases since ${quote(base)}: ${tallyOf(changes)}, in ${names(true)}.${rest}`;
}

function detailsOf({ from, notes, settings, values, objects = [] }: ReleaseChange): string[] {
  return [
    ...(from ? [`It was ${releaseText(from)}.`] : []),
    ...notes,
    ...capped(settings.map(differenceText)),
    ...capped(values.map((value) => `value ${differenceText(value)}`)),
    ...capped(objects.map((object) => `object ${objectText(object)}`)),
  ];
}

function capped(lines: readonly string[]): string[] {
  const rest = lines.length > mostLines ? [`… and ${lines.length - mostLines} more`] : [];
  return [...lines.slice(0, mostLines).map((line) => shortened(line, longestLine)), ...rest];
}

/** As code, in which GitHub links no address and mentions nobody. It is safe in a table's cell too. */
function code(text: string): string {
  return text && `<code>${entities(text)}</code>`;
}

/** Markdown is still read between inline tags, so every sign that could mean something is spelled out. */
function entities(text: string): string {
  return printable(text).replace(
    /[!-+:-@[-`{-~]|\p{Cf}/gu,
    (sign) => `&#${/\p{Cf}/u.test(sign) ? 0xfffd : sign.codePointAt(0)};`,
  );
}
