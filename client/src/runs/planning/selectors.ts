import type { Release } from '../../../../server/src/protocol';

export type Labels = Release['labels'];

export interface Term {
  key: string;
  value: string;
  negated: boolean;
}

/** Alternatives, each a list of terms that must all hold. None at all selects everything. */
export type Filter = Term[][];

const token = '[A-Za-z0-9_./+-]+';
const tokenPattern = new RegExp(`^${token}$`);
const termPattern = new RegExp(`^(${token})(!?)=(${token})$`);

/** Undefined for one that helmfile would call malformed. */
export function parseSelector(selector: string): Term[] | undefined {
  const terms: Term[] = [];
  for (const text of selector.split(',')) {
    const [, key, not, value] = termPattern.exec(text) ?? [];
    if (!key || !value) return undefined;
    terms.push({ key, value, negated: not === '!' });
  }
  return terms;
}

export function formatSelector(terms: Term[]): string {
  return terms.map(({ key, value, negated }) => `${key}${negated ? '!=' : '='}${value}`).join(',');
}

export function isExpressible({ key, value }: Term): boolean {
  return tokenPattern.test(key) && tokenPattern.test(value);
}

export function matches(terms: Term[], labels: Labels): boolean {
  return terms.every(({ key, value, negated }) => (labelValue(labels, key) === value) !== negated);
}

export function passes(filter: Filter, labels: Labels): boolean {
  return filter.length === 0 || filter.some((terms) => matches(terms, labels));
}

/** Whether every pairing demands two values for one key, which makes helmfile skip a sub-helmfile. */
export function contradicts(ours: Filter, theirs: Filter): boolean {
  const clash = (a: Term, b: Term) =>
    !a.negated && !b.negated && a.key === b.key && a.value !== b.value;
  return (
    ours.length > 0 &&
    theirs.length > 0 &&
    ours.every((one) => theirs.every((other) => one.some((a) => other.some((b) => clash(a, b)))))
  );
}

export function labelValue(labels: Labels, key: string): string | undefined {
  return labels.find(([name]) => name === key)?.[1];
}
