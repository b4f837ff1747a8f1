// Joins the diagnostics of every entry and environment into the list that the user is shown.
import { cached, distinctBy } from '../../../common/src/collections';
import type { RuleLevel } from '../../../common/src/protocol';
import { finished, type Work } from '../charts';
import { rules } from './catalog';
import type { Diagnostic, Fix, Severity, TextEdit } from './core/diagnostic';
import { quoteAll } from './core/wording';
import { hasSilencingComment, isSilenced } from './silence';

/** What the rules found for one entry file in one environment. */
export interface EnvironmentDiagnostics {
  readonly entry: string;
  readonly environment: string;
  readonly diagnostics: readonly Diagnostic[];
}

interface CombineOptions {
  /** The user's severities, by code. */
  readonly levels?: Readonly<Record<string, RuleLevel>> | undefined;
  /** A file's text, in which silencing comments are looked for. */
  readonly textOf: (file: string) => string | undefined;
}

interface Occurrence {
  readonly diagnostic: Diagnostic;
  readonly source: EnvironmentDiagnostics;
}

/**
 * At most this many variants of a diagnostic offer fixes, since a thousand releases can share one
 * template.
 */
const mostVariants = 30;

const defaultLevels = new Map<string, RuleLevel>(
  rules.filter(({ isOffByDefault }) => isOffByDefault).map(({ code }) => [code, 'off']),
);

const severities: readonly Severity[] = ['error', 'warning', 'information', 'hint'];

export function combine(
  results: readonly EnvironmentDiagnostics[],
  options: CombineOptions,
): Diagnostic[] {
  const combiner = new Combiner(options);
  combiner.add(results);
  return finished(combiner.result());
}

/** Takes results a few at a time, since a large workspace has ten thousand. */
export class Combiner {
  private readonly places = new Map<string, [Occurrence, ...Occurrence[]]>();
  /** The environments that were checked, by entry. */
  private readonly checked = new Map<string, Set<string>>();

  constructor(private readonly options: CombineOptions) {}

  add(results: readonly EnvironmentDiagnostics[]): void {
    const { places } = this;
    for (const source of results) {
      cached(this.checked, source.entry, () => new Set()).add(source.environment);
      for (const diagnostic of source.diagnostics) {
        const { file, start, end } = diagnostic.span;
        const place = `${file}:${start}:${end}:${diagnostic.code}`;
        const occurrences = places.get(place);
        const worse = occurrences ? rankOf(occurrences[0].diagnostic) - rankOf(diagnostic) : 1;
        if (worse > 0) places.set(place, [{ diagnostic, source }]);
        else if (worse === 0) occurrences?.push({ diagnostic, source });
      }
    }
  }

  /**
   * What the user is shown, in file order: one diagnostic for each place and code, however many
   * loops, includers and environments repeat it. The first result that has one gives its wording.
   */
  *result(): Work<Diagnostic[]> {
    const { levels, textOf } = this.options;
    const commented = new Map<string, string>();
    const commentedText = (file: string) =>
      cached(commented, file, () => [textOf(file) ?? ''].find(hasSilencingComment) ?? '');
    const shown: Diagnostic[] = [];
    for (const occurrences of this.places.values()) {
      const { diagnostic } = occurrences[0];
      const level = levels?.[diagnostic.code] ?? defaultLevels.get(diagnostic.code);
      if (level === 'off' || isSilenced(diagnostic, commentedText(diagnostic.span.file))) continue;
      shown.push({
        ...diagnostic,
        severity: severities.find((severity) => severity === level) ?? diagnostic.severity,
        message:
          diagnostic.message + otherSubjects(occurrences) + scopeOf(occurrences, this.checked),
        fixes: () => fixesOf(occurrences),
      });
      yield;
    }
    return shown.sort(byPlace);
  }
}

function otherSubjects(occurrences: readonly Occurrence[]): string {
  const [, ...others] = new Set(occurrences.flatMap(({ diagnostic }) => diagnostic.subject ?? []));
  return others.length > 0 ? ` Likewise for ${quoteAll(others, 'and', 3)}.` : '';
}

/**
 * A note that names the environments in which a diagnostic holds. It is empty if the diagnostic
 * holds in all that were checked.
 */
function scopeOf(
  occurrences: readonly Occurrence[],
  checked: ReadonlyMap<string, ReadonlySet<string>>,
): string {
  if (occurrences.every(({ diagnostic, source }) => diagnostic.subject === source.environment))
    return '';
  const entries = new Set(occurrences.map(({ source }) => source.entry));
  const names = new Set(occurrences.map(({ source }) => source.environment));
  const spared = [...entries].some((entry) =>
    [...(checked.get(entry) ?? [])].some((name) => !names.has(name)),
  );
  if (!spared) return '';
  return ` (In ${names.size > 1 ? 'environments' : 'environment'} ${quoteAll(names)}.)`;
}

/**
 * The fixes of all occurrences. Those with the same title are joined, since a rename has to reach
 * the includers of every entry.
 */
function fixesOf(occurrences: readonly Occurrence[]): Fix[] {
  const variants = distinctBy(
    occurrences,
    ({ diagnostic, source }) => `${source.entry}\n${source.environment}\n${diagnostic.subject}`,
  );
  const fixes = new Map<string, Fix>();
  for (const fix of variants
    .slice(0, mostVariants)
    .flatMap(({ diagnostic }) => diagnostic.fixes())) {
    const first = fixes.get(fix.title);
    if (!first) fixes.set(fix.title, fix);
    else if (first.rename) {
      const isNew = ({ span }: TextEdit) =>
        !first.edits.some(
          (other) => other.span.file === span.file && other.span.start === span.start,
        );
      fixes.set(fix.title, { ...first, edits: [...first.edits, ...fix.edits.filter(isNew)] });
    }
  }
  return [...fixes.values()];
}

/** Orders diagnostics by severity, with 0 for an error. */
export function rankOf({ severity }: Diagnostic): number {
  return severities.indexOf(severity);
}

function byPlace({ span: a }: Diagnostic, { span: b }: Diagnostic): number {
  if (a.file !== b.file) return a.file < b.file ? -1 : 1;
  return a.start - b.start || a.end - b.end;
}
