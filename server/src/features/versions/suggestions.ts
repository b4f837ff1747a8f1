// Suggests the charts of a repository and the versions of a chart, from what Helm has fetched.
import type { WantedChart } from '../../../../common/src/chart-protocol';
import { ifKnown, wantedChart } from '../../charts';
import { childOf, isAt, type Cursor } from '../../syntax';
import type { Range } from '../../text/spans';
import type { Document } from '../documents/document';
import { keyPatterns } from '../documents/key-patterns';
import { itemAround, nearestStates, releasesOfItem } from '../documents/usages';

/** It has the shape of a `Suggestion`. */
export interface ChartSuggestion {
  readonly label: string;
  readonly kind: 'release' | 'value';
  readonly range: Range;
  readonly text?: string;
  readonly detail?: string;
}

const versionKeys = ['releases|templates.*.version', 'releases|templates.*.dependencies.*.version'];

export function chartSuggestions(
  document: Document,
  cursor: Cursor,
  offset: number,
): ChartSuggestion[] {
  if (document.role !== 'state' || cursor.in !== 'value') return [];
  if (isAt(cursor.path, ...keyPatterns.chart)) return names(document, cursor, offset);
  return isAt(cursor.path, ...versionKeys) ? versions(document, cursor) : [];
}

function names(document: Document, { word }: Cursor, offset: number): ChartSuggestion[] {
  const prefix = /^[^/]+\/(?=[^/]*$)/.exec(document.text.slice(word.start, offset))?.[0];
  if (!prefix) return [];
  const range = { start: word.start + prefix.length, end: word.end };
  return chartsCalled(document, `${prefix}any`)
    .flatMap((wanted) => document.snapshot.charts.repositories.chartNamesIn(wanted))
    .map((label) => ({ label, kind: 'release', range }));
}

/** Newest first, with the prereleases after all others. */
function versions(document: Document, { owner, word }: Cursor): ChartSuggestion[] {
  const { charts } = document.snapshot;
  const written = childOf(owner.parent, 'chart')?.value;
  const item = itemAround(owner);
  // A chart that is written out is taken from the text, since its release may be too broken to load.
  const [wanted] =
    written && !written.templated
      ? chartsCalled(document, written.text)
      : nearestStates(document).flatMap(({ load, state }) =>
          (item && item === owner.parent ? releasesOfItem(state, document.file, item) : []).flatMap(
            (release) => ifKnown(() => charts.wantedBy(load, state, release, '*')) ?? [],
          ),
        );
  const isQuoted = /["']/.test(document.text[word.start - 1] ?? '');
  const isPrerelease = (version: string) => Number(/^[^+]*-/.test(version));
  return ((wanted && charts.versionsOf(wanted)) ?? [])
    .toSorted((a, b) => isPrerelease(a.version) - isPrerelease(b.version))
    .map(({ version, appVersion }) => ({
      label: version,
      kind: 'value',
      range: word,
      // YAML would read `1.10` as a number.
      text: isQuoted || Number.isNaN(Number(version)) ? version : `"${version}"`,
      detail: appVersion ? `app ${appVersion}` : undefined,
    }));
}

function chartsCalled(document: Document, chart: string): WantedChart[] {
  return nearestStates(document).flatMap(
    ({ load, state }) => ifKnown(() => wantedChart(load, state, chart, '')) ?? [],
  );
}
