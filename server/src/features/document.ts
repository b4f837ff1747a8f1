import type { Span } from '../source';
import type { Role, Snapshot } from '../workspace';
import { syntaxOf, type Range, type Syntax } from './syntax';

/** One of helmfile's files, as a feature is asked about it. */
export interface Document {
  readonly snapshot: Snapshot;
  readonly file: string;
  readonly text: string;
  readonly role: Role;
  readonly syntax: Syntax;
}

/** The loader looks into these, but they are Helm's. */
const CHART_FILE = /\/(Chart|kustomization)\.yaml$/;

/** Undefined for a file that is none of helmfile's: no feature answers for those. */
export function documentOf(snapshot: Snapshot, file: string): Document | undefined {
  const role = snapshot.roleOf(file);
  const text = role && snapshot.text(file);
  if (role === undefined || text === undefined || CHART_FILE.test(file)) return undefined;
  return { snapshot, file, text, role, syntax: syntaxOf(file, text) };
}

export function syntaxIn(snapshot: Snapshot, file: string): Syntax {
  return syntaxOf(file, snapshot.text(file) ?? '');
}

/** Another extension gives this file its outline and folding, and the editor would show both. */
export function isServedByOther({ snapshot, file }: Document): boolean {
  return snapshot.client.otherYamlChecker === true && /\.ya?ml$/.test(file);
}

export function spanIn({ file }: { readonly file: string }, { start, end }: Range): Span {
  return { file, start, end };
}

/** The loader's spans take in a scalar's quotes, and those of the sketch do not. */
export function unquoted(snapshot: Snapshot, { file, start, end }: Span): Span {
  const text = snapshot.text(file) ?? '';
  const quote = text.charAt(start);
  const isQuoted = end - start >= 2 && '"\'`'.includes(quote) && text[end - 1] === quote;
  return isQuoted ? { file, start: start + 1, end: end - 1 } : { file, start, end };
}

/** The same for two spans that start at one place. */
export function keyOf({ file, start }: Span): string {
  return `${start}:${file}`;
}

/** The first item for each key. */
export function distinct<T>(items: Iterable<T>, key: (item: T) => unknown): T[] {
  const firsts = new Map<unknown, T>();
  for (const item of items) if (!firsts.has(key(item))) firsts.set(key(item), item);
  return [...firsts.values()];
}
