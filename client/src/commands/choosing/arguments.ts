// Reads what a command was given: rows of a view, a key binding's argument, or typed selectors.
import { distance } from 'fastest-levenshtein';
import { optionNames } from '../../plan/model/options';
import type { EntryNode, GroupNode, ReleaseChoice, ReleaseNode } from '../../ui/tree/nodes';
import { isMap, textAt } from '../../util/untyped';

/** What a key binding, a task or another extension passes to a command. */
export interface CommandArgument {
  /** Relative to the workspace folder. */
  file?: string;
  environment?: string;
  selectors?: string[];
}

type Request =
  | { kind: 'none' }
  | { kind: 'rows'; choices: ReleaseChoice[] }
  | { kind: 'argument'; argument: CommandArgument }
  | { kind: 'invalid'; problem: string };

type Row = EntryNode | GroupNode | ReleaseNode | ReleaseChoice;

/** The editor passes the clicked row, and then all selected rows if it is one of several. */
export function parseArguments([first, selected]: unknown[]): Request {
  if (first === undefined || first === null) return { kind: 'none' };
  if (!isMap(first)) return invalid('the argument must be an object.');
  if ('kind' in first) {
    const rows = chosenRows([first, selected]).filter(isRow);
    const choices = merge(rows.map(choiceOf)).filter(({ keys }) => keys?.length !== 0);
    if (choices.length === 0) return invalid('choose a release that a state file declares.');
    return { kind: 'rows', choices };
  }
  // Menus of the editor and of a view's title pass a file or the view, which chooses nothing.
  if ('scheme' in first || '$treeViewId' in first) return { kind: 'none' };
  return parseArgument(first);
}

/** The rows that a command was run on, of any view. */
export function chosenRows([first, selected]: unknown[]): unknown[] {
  if (Array.isArray(selected) && selected.includes(first)) return selected;
  return first === undefined ? [] : [first];
}

/** The entry file that a row of the releases tree belongs to. */
export function entryOfRow(row: unknown): string | undefined {
  return textAt(row, 'deployment', 'entry') || textAt(row, 'entry') || undefined;
}

/** The keys that an argument may have. Runs read their options from the same argument. */
export const argumentKeys = ['file', 'environment', 'selectors', ...optionNames];

/** The end of a message: `has no key "env". Did you mean "environment"? It takes: …`. */
export function hasNoKey(key: string, keys: string[], alsoValid: string[] = []): string {
  const written = key.toLowerCase();
  const slipsTo = (real: string) => {
    const other = real.toLowerCase();
    const isCutShort = written.length > 2 && other.startsWith(written);
    return isCutShort || written.startsWith(other) ? 1 : distance(written, other);
  };
  const [nearest] = [...keys, ...alsoValid]
    .filter((real) => slipsTo(real) <= Math.ceil(written.length / 3))
    .sort((a, b) => slipsTo(a) - slipsTo(b));
  const guess = nearest ? ` Did you mean "${nearest}"?` : '';
  return `has no key "${key}".${guess} It takes: ${keys.join(', ')}.`;
}

function parseArgument(argument: Record<string, unknown>): Request {
  // A misspelt "selectors" must not select everything.
  const stray = Object.keys(argument).find((key) => !argumentKeys.includes(key));
  if (stray !== undefined) return invalid(`the argument ${hasNoKey(stray, argumentKeys)}`);
  const { file, environment } = argument;
  const selectors =
    typeof argument.selectors === 'string' ? [argument.selectors] : argument.selectors;
  if (file !== undefined && !isText(file)) return invalid('"file" must be a path.');
  if (environment !== undefined && !isText(environment)) {
    return invalid('"environment" must be a name.');
  }
  if (selectors !== undefined && !(Array.isArray(selectors) && selectors.every(isText))) {
    return invalid('"selectors" must be a list such as ["tier=web"], with no empty item.');
  }
  return { kind: 'argument', argument: { file, environment, selectors } };
}

function choiceOf(row: Row): ReleaseChoice {
  if (row.kind === 'choice') return row;
  const { entry, environment } = row.deployment;
  const releases = row.kind === 'release' ? [row.release] : row.releases;
  const whole = row.kind === 'entry' && !row.filtered;
  return { kind: 'choice', entry, environment, keys: whole ? undefined : releases.map(keyOf) };
}

function merge(choices: ReleaseChoice[]): ReleaseChoice[] {
  const merged = new Map<string, ReleaseChoice>();
  for (const choice of choices) {
    const id = JSON.stringify([choice.entry, choice.environment]);
    const earlier = merged.get(id) ?? choice;
    const both = earlier.keys && choice.keys && [...new Set([...earlier.keys, ...choice.keys])];
    merged.set(id, { ...choice, keys: both });
  }
  return [...merged.values()];
}

const keyOf = ({ key }: { key: string }) => key;
const invalid = (problem: string): Request => ({ kind: 'invalid', problem });
const isText = (value: unknown): value is string => typeof value === 'string' && !!value.trim();

function isRow(value: unknown): value is Row {
  return isMap(value) && ['entry', 'group', 'release', 'choice'].includes(String(value.kind));
}

/**
 * Typed text as the selectors of repeated `-l` flags: a space parts alternatives. Spaces beside a
 * comma or an operator do not, since `a=1, b=2` read as "or" would select more than was meant.
 */
export function splitSelectors(text: string): string[] {
  return text
    .replace(/\s*(,|!=|=)\s*/g, '$1')
    .split(/\s+/)
    .filter((word) => word !== '' && word !== '-l');
}
