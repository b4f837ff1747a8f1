import type { RuleLevel } from '../protocol';
import type { Diagnostic, Severity } from './diagnostic';
import { isSilenced } from './silence';
import { quoteAll } from './wording';

/** What the rules found for one entry file in one environment. */
export interface Diagnosis {
  readonly entry: string;
  readonly environment: string;
  readonly diagnostics: readonly Diagnostic[];
}

export interface CombineOptions {
  /** The user's severities, by code. */
  readonly levels?: Readonly<Record<string, RuleLevel>> | undefined;
  /** A file's text, in which silencing comments are looked for. */
  readonly textOf: (file: string) => string | undefined;
}

interface Sighting {
  readonly diagnostic: Diagnostic;
  readonly source: Diagnosis;
}

const SEVERITIES: readonly Severity[] = ['error', 'warning', 'information', 'hint'];

/**
 * What the user is shown, in file order: one diagnostic for each place and code, however many
 * loops, includers and environments repeat it. The first diagnosis that has one gives its wording.
 */
export function combine(diagnoses: readonly Diagnosis[], options: CombineOptions): Diagnostic[] {
  const places = new Map<string, [Sighting, ...Sighting[]]>();
  for (const source of diagnoses) {
    for (const diagnostic of source.diagnostics) {
      const { file, start, end } = diagnostic.span;
      const place = `${file}:${start}:${end}:${diagnostic.code}`;
      const sightings = places.get(place);
      const worse = sightings ? rankOf(sightings[0].diagnostic) - rankOf(diagnostic) : 1;
      if (worse > 0) places.set(place, [{ diagnostic, source }]);
      else if (worse === 0) sightings?.push({ diagnostic, source });
    }
  }
  const shown: Diagnostic[] = [];
  for (const sightings of places.values()) {
    const { diagnostic } = sightings[0];
    const level = options.levels?.[diagnostic.code];
    if (level === 'off' || isSilenced(diagnostic, options.textOf(diagnostic.span.file) ?? '')) {
      continue;
    }
    shown.push({
      ...diagnostic,
      severity: SEVERITIES.find((severity) => severity === level) ?? diagnostic.severity,
      message: diagnostic.message + otherSubjects(sightings) + scopeOf(sightings, diagnoses),
      fixes: () => fixesOf(sightings),
    });
  }
  return shown.sort(byPlace);
}

function otherSubjects(sightings: readonly Sighting[]): string {
  const [, ...others] = new Set(sightings.flatMap(({ diagnostic }) => diagnostic.subject ?? []));
  return others.length > 0 ? ` Likewise for ${quoteAll(others, 'and', 3)}.` : '';
}

/** Names the environments, unless it holds in all that its entry files were checked in. */
function scopeOf(sightings: readonly Sighting[], diagnoses: readonly Diagnosis[]): string {
  const entries = new Set(sightings.map(({ source }) => source.entry));
  const names = new Set(sightings.map(({ source }) => source.environment));
  const spared = diagnoses.some((each) => entries.has(each.entry) && !names.has(each.environment));
  if (!spared) return '';
  return ` (In ${names.size > 1 ? 'environments' : 'environment'} ${quoteAll(names)}.)`;
}

function fixesOf(sightings: readonly Sighting[]) {
  const bySubject = new Map<string | undefined, Diagnostic>();
  for (const { diagnostic } of sightings) {
    if (!bySubject.has(diagnostic.subject)) bySubject.set(diagnostic.subject, diagnostic);
  }
  const fixes = [...bySubject.values()].slice(0, 10).flatMap((diagnostic) => diagnostic.fixes());
  return [...new Map(fixes.map((fix) => [fix.title, fix])).values()];
}

function rankOf({ severity }: Diagnostic): number {
  return SEVERITIES.indexOf(severity);
}

function byPlace({ span: a }: Diagnostic, { span: b }: Diagnostic): number {
  if (a.file !== b.file) return a.file < b.file ? -1 : 1;
  return a.start - b.start || a.end - b.end;
}
