// helmfile's selectors, as in `-l tier=web,name!=api`: reading, writing and matching them.
import { cached } from './collections';
import { unknownText, type Release } from './protocol';

/** Terms that must all hold. Several selectors are alternatives. */
export type Selector = readonly SelectorTerm[];

export interface SelectorTerm {
  readonly key: string;
  readonly value: string;
  readonly negated: boolean;
}

/** A term with its offsets in the selector's text. The key starts at `start`, and the value ends at `end`. */
export interface ParsedTerm extends SelectorTerm {
  readonly start: number;
  readonly end: number;
}

/** A term that is not `key=value` or `key!=value`. */
export interface SelectorError {
  /** Says what is wrong with the term, and what helmfile takes instead. */
  readonly message: string;
  readonly start: number;
  readonly end: number;
}

export interface ParsedSelector {
  /** The well-formed terms. */
  readonly terms: readonly ParsedTerm[];
  /** helmfile refuses the selector unless this is empty. */
  readonly errors: readonly SelectorError[];
}

/** Whether labels match. It is undefined where an unknown label leaves that open. */
export type SelectorMatch = boolean | undefined;

export type Labels = ReadonlyMap<string, { readonly value: string; readonly unknown?: unknown }>;

const word = '[\\w./+-]+';
const termPattern = new RegExp(`^(${word})(!?)=(${word})$`);
const wordPattern = new RegExp(`^${word}$`);

export function parseSelector(text: string): ParsedSelector {
  const terms: ParsedTerm[] = [];
  const errors: SelectorError[] = [];
  let start = 0;
  for (const piece of text.split(',')) {
    const end = start + piece.length;
    const [, key, bang, value] = termPattern.exec(piece) ?? [];
    if (key && value) terms.push({ key, value, negated: bang === '!', start, end });
    else errors.push({ message: explainMalformed(piece), start, end });
    start = end + 1;
  }
  return { terms, errors };
}

/** The terms of each text, for callers that have already refused malformed ones. */
export function parseSelectors(texts: readonly string[]): Selector[] {
  return texts.map((text) => parseSelector(text).terms);
}

export function formatSelector(selector: Selector): string {
  return selector.map(({ key, value, negated }) => `${key}${negated ? '!=' : '='}${value}`).join();
}

/** Whether a selector can hold this term: a label may have characters that a selector may not. */
export function isExpressible({ key, value }: SelectorTerm): boolean {
  return wordPattern.test(key) && wordPattern.test(value);
}

/** No selectors at all match everything. */
export function matchSelectors(selectors: readonly Selector[], labels: Labels): SelectorMatch {
  if (selectors.length === 0) return true;
  const matches = selectors.map((selector) => matchSelector(selector, labels));
  return matches.includes(true) || (matches.includes(undefined) ? undefined : false);
}

export function matchSelector(selector: Selector, labels: Labels): SelectorMatch {
  const matches = selector.map((term) => matchTerm(term, labels));
  return !matches.includes(false) && (matches.includes(undefined) ? undefined : true);
}

export function matchTerm(term: SelectorTerm, labels: Labels): SelectorMatch {
  const label = labels.get(term.key);
  if (label ? label.unknown : labels.has(unknownText)) return undefined;
  return (label?.value === term.value) !== term.negated;
}

const labelsByRelease = new WeakMap<Release, Labels>();

/** Planning matches a release against many selectors, so its map is made once. */
export function labelsOf(release: Release): Labels {
  const make = () => new Map(release.labels.map(([key, value]) => [key, { value }]));
  return cached(labelsByRelease, release, make);
}

function explainMalformed(term: string): string {
  const form = 'Write key=value or key!=value, and join terms with commas.';
  if (term === '') return `A selector cannot be empty, or start or end with a comma. ${form}`;
  if (/\s/.test(term)) return `"${term}" has a space, which a selector cannot hold. ${form}`;
  if (term.includes('==')) return `"${term}" has "==" where helmfile takes one "=". ${form}`;
  if (!term.includes('=')) return `"${term}" has no "=". ${form}`;
  if (/^!?=/.test(term)) return `"${term}" has no key. ${form}`;
  if (/^[^=]*=$/.test(term)) return `"${term}" has no value, and an empty one cannot be selected.`;
  return `"${term}" is not a selector: keys and values take only letters, digits and _ . / + -, with no wildcards or quotes.`;
}
