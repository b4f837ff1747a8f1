// Reads the values that a call of Helm is given, where references are resolved and secrets decrypted.
import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { isMap, parseJson, textAt } from '../util/untyped';
import type { Command } from './command';

type Values = Record<string, unknown>;

export interface CallOfHelm extends Pick<Command, 'args' | 'cwd'> {
  /** The text of files that the arguments name, where those may be gone by now. */
  files?: ReadonlyMap<string, string>;
}

/** A Helm record holds 1 MB, packed. */
const largestFile = 8 * 1024 * 1024;
const highestIndex = 65_536;

/** Merged as Helm merges them. What cannot be read is left out, since Helm reports that itself. */
export function valuesOfCall({ args, cwd, files }: CallOfHelm): Values {
  const flags = args.flatMap((argument, index) => {
    const [, flag, joined] = /^(-f|--values|--set(?:-[a-z]+)?)(?:=(.*))?$/s.exec(argument) ?? [];
    return flag ? { flag, value: joined ?? args[index + 1] ?? '' } : [];
  });
  const read = (file: string) => files?.get(file) ?? readSmallFile(resolve(cwd, file));
  const values = flags
    .filter(({ flag }) => !flag.startsWith('--set'))
    .flatMap(({ value }) => documentsOf(read(value)))
    .filter(isMap)
    .reduce(merged, {});
  for (const { flag, value } of flags.filter(({ flag }) => flag.startsWith('--set'))) {
    const isOne = flag === '--set-json' || flag === '--set-literal';
    for (const [, path = '', text = ''] of value.matchAll(isOne ? oneAssignment : assignments)) {
      if (flag === '--set-file') assign(values, path, read(unescaped(text)));
      else if (flag === '--set-json') assign(values, path, parseJson(text) ?? text);
      else assign(values, path, isOne ? text : listOrText(text));
    }
  }
  return values;
}

/** Every scalar but a boolean keeps its spelling, so that a long number loses no digit. */
export function documentsOf(text: string): unknown[] {
  try {
    return parseAllDocuments(text, {
      schema: 'failsafe',
      uniqueKeys: false,
      customTags: ['bool', 'null'],
      merge: true,
      logLevel: 'silent',
    }).map((document) => (document.errors.length > 0 ? undefined : (document.toJS() as unknown)));
  } catch {
    return [];
  }
}

/** Reading a pipe or a device could block for good, or take what was meant for Helm. */
function readSmallFile(file: string): string {
  try {
    const status = statSync(file);
    return status.isFile() && status.size <= largestFile ? readFileSync(file, 'utf8') : '';
  } catch {
    return '';
  }
}

function merged(lower: Values, upper: Values): Values {
  const entries = Object.entries(upper).map(([key, value]): [string, unknown] => {
    const earlier = Object.hasOwn(lower, key) && lower[key];
    return [key, isMap(earlier) && isMap(value) ? merged(earlier, value) : value];
  });
  return { ...lower, ...Object.fromEntries(entries) };
}

const oneAssignment = /^([^=]+)=(.*)$/gs;
const assignments = /,?((?:\\.|[^=,\\])+)=(\{(?:\\.|[^}\\])*\}|(?:\\.|[^,\\])*)/gsy;

function listOrText(text: string): string | string[] {
  if (!/^\{.*\}$/s.test(text)) return unescaped(text);
  return (text.slice(1, -1).match(/(?:\\.|[^,\\])+/gs) ?? []).map(unescaped);
}

function unescaped(text: string): string {
  return text.replace(/\\(.)/gs, '$1');
}

/** `path` is spelled as in `a.b[0].c`. */
function assign(values: Values, path: string, value: unknown): void {
  const steps = (path.match(/\[\d+\]|(?:\\.|[^.[\\])+/gs) ?? []).map((step) =>
    step.startsWith('[') ? Math.min(Number(step.slice(1, -1)), highestIndex) : unescaped(step),
  );
  let container = values;
  for (const [index, step] of steps.entries()) {
    const next = steps[index + 1];
    const found = Object.hasOwn(container, step) ? container[step] : undefined;
    const fits = typeof next === 'number' ? Array.isArray(found) : isMap(found);
    const child = next === undefined ? value : fits ? found : typeof next === 'number' ? [] : {};
    if (step === '__proto__') return;
    container[step] = child;
    container = child as Values;
  }
}

/** The version in the text of a Chart.yaml. */
export function chartVersionIn(chartFile: string): string | undefined {
  return documentsOf(chartFile)
    .map((document) => textAt(document, 'version'))
    .find(Boolean);
}
