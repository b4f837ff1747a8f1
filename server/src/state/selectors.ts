import { unknownText } from './written';

/** Terms that must all hold. Several selectors are alternatives. */
export type Selector = readonly SelectorTerm[];

export interface SelectorTerm {
  readonly key: string;
  readonly value: string;
  readonly negated: boolean;
  /** Offsets into the selector's text. The key starts at `start`, and the value ends at `end`. */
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
  readonly terms: Selector;
  /** helmfile refuses the selector unless this is empty. */
  readonly errors: readonly SelectorError[];
}

/** Undefined where an unknown leaves it open. */
export type Verdict = boolean | undefined;

type Labels = ReadonlyMap<string, { readonly value: string; readonly unknown?: unknown }>;

const termPattern = /^([\w./+-]+)(!?)=([\w./+-]+)$/;

export function parseSelector(text: string): ParsedSelector {
  const terms: SelectorTerm[] = [];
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

/** No selectors at all match everything. */
export function matchSelectors(selectors: readonly Selector[], labels: Labels): Verdict {
  if (selectors.length === 0) return true;
  const verdicts = selectors.map((selector) => matchSelector(selector, labels));
  return verdicts.includes(true) || (verdicts.includes(undefined) ? undefined : false);
}

export function matchSelector(selector: Selector, labels: Labels): Verdict {
  const verdicts = selector.map((term) => matchTerm(term, labels));
  return !verdicts.includes(false) && (verdicts.includes(undefined) ? undefined : true);
}

export function matchTerm(term: SelectorTerm, labels: Labels): Verdict {
  const label = labels.get(term.key);
  if (label ? label.unknown : labels.has(unknownText)) return undefined;
  return (label?.value === term.value) !== term.negated;
}

/** Whether both demand different values for one key, so that no release can match both. */
export function contradict(first: Selector, second: Selector): boolean {
  return first.some(
    (one) =>
      !one.negated &&
      second.some((other) => !other.negated && one.key === other.key && one.value !== other.value),
  );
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
