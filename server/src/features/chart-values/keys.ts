// The keys that a release's chart knows in a map of its values, from all that its files and those of
// its subcharts declare, and from what their templates read.
import { distinctBy, groupBy } from '../../../../common/src/collections';
import { keysOf, type Chart, type ChartKey } from '../../charts';
import type { KeyPath } from '../../state/schema';
import type { SyntaxNode } from '../../syntax';
import { compareText, type Value } from '../../template';
import { placeKey, type Span } from '../../text/spans';
import type { Snapshot } from '../../workspace';
import type { Document } from '../documents/document';
import { lineOf } from '../documents/places';
import { chartsAt } from './charts';
import { inDefaults, inDependencies, inSchema, type Declaration } from './declarations';
import { namedKeyAt } from './position';
import { scopesOf, subchartsOf } from './scopes';

/** A key, with what each of the charts that get the values says of it. */
export interface KnownKey extends Pick<ChartKey, 'name' | 'type' | 'choices' | 'holds'> {
  readonly meanings: readonly Meaning[];
}

/** What the chart of one release, with its subcharts, says of a key. */
export interface Meaning {
  readonly chart: Chart;
  /** From the top of the release's values to the key. */
  readonly path: KeyPath;
  /** Those of one kind, with a chart's before its subcharts'. */
  readonly defaults: readonly Declaration[];
  readonly schemas: readonly Declaration[];
  readonly dependencies: readonly Declaration[];
}

/** The keys of the map at `parent`, within the values of the releases that `node` belongs to. */
export function knownKeys(document: Document, node: SyntaxNode, parent: KeyPath): KnownKey[] {
  const meanings = chartsAt(document, node).flatMap((chart) => meaningsIn(chart, parent));
  return [...groupBy(meanings, ({ path }) => String(path.at(-1)))].map(([name, meanings]) => {
    const first = <Field extends keyof ChartKey>(field: Field) =>
      meanings
        .flatMap(({ schemas, defaults, dependencies }) => [schemas, defaults, dependencies].flat())
        .find((one) => one[field] !== undefined)?.[field];
    const isReadInto = ({ chart, path }: Meaning) => keysOf(chart).namesAt(path).length > 0;
    const holds = first('holds') ?? (meanings.some(isReadInto) ? 'map' : undefined);
    return { name, type: first('type'), choices: first('choices'), holds, meanings };
  });
}

/** The key at an offset, if a chart knows it. */
export function knownKeyAt(document: Document, offset: number) {
  const named = namedKeyAt(document, offset);
  if (!named) return undefined;
  const key = knownKeys(document, named.node, named.parent).find(({ name }) => name === named.name);
  return key && { key, range: named.range };
}

/** Its entries among the defaults, else in a schema, else the templates that name it. */
export function definitionsOf(snapshot: Snapshot, { meanings }: KnownKey): Span[] {
  const spans = meanings.flatMap(({ chart, path, defaults, schemas, dependencies }) => {
    for (const declarations of [defaults, dependencies, schemas]) {
      const places = declarations.flatMap(({ place }) => place() ?? []);
      if (places.length > 0) return places;
    }
    return oneToALine(snapshot, keysOf(chart).sitesOf(path));
  });
  return distinctBy(spans, placeKey);
}

/** The places in templates that read a value, which the chart need not declare. */
export function readersAt(document: Document, offset: number): Span[] {
  const named = namedKeyAt(document, offset);
  if (!named?.name) return [];
  const path = [...named.parent, named.name];
  const sites = chartsAt(document, named.node).flatMap((chart) => keysOf(chart).sitesOf(path));
  return oneToALine(document.snapshot, sites);
}

/** The defaults of a key, by the chart that gives each. The first overrides the others. */
export function defaultsOf({ chart, path }: Meaning): { chart: Chart; value: Value }[] {
  // Helm replaces a list whole, so nothing inside one has a default.
  if (path.some((step) => typeof step === 'number')) return [];
  return scopesOf(chart, path).flatMap((scope) => {
    const value = scope.path.reduce<Value | undefined>(
      (owner, step) => (owner instanceof Map ? owner.get(String(step)) : undefined),
      scope.chart.values,
    );
    return value === undefined ? [] : { chart: scope.chart, value };
  });
}

function meaningsIn(chart: Chart, parent: KeyPath): Meaning[] {
  const scopes = scopesOf(chart, parent);
  const byName = (declarations: Declaration[]) => groupBy(declarations, ({ name }) => name);
  // A subchart's globals are set at the top, even where its parent has none.
  const globals = parent.length > 0 ? [] : descendantsOf(chart);
  const declared = (read: typeof inDefaults) =>
    byName([
      ...scopes.flatMap(read),
      ...globals.flatMap((chart) =>
        read({ chart, path: [] }).filter(({ name }) => name === 'global'),
      ),
    ]);
  const [defaults, schemas] = [declared(inDefaults), declared(inSchema)];
  const dependencies = byName(scopes.flatMap(inDependencies));
  const names = new Set([
    ...schemas.keys(),
    ...defaults.keys(),
    ...dependencies.keys(),
    ...keysOf(chart).namesAt(parent),
  ]);
  return [...names].map((name) => ({
    chart,
    path: [...parent, name],
    defaults: defaults.get(name) ?? [],
    schemas: schemas.get(name) ?? [],
    dependencies: dependencies.get(name) ?? [],
  }));
}

function descendantsOf(chart: Chart): Chart[] {
  return subchartsOf(chart).flatMap(({ subchart }) => [subchart, ...descendantsOf(subchart)]);
}

/** An action and the field within it both count as a reading, and the field is the better mark. */
function oneToALine(snapshot: Snapshot, sites: readonly Span[]): Span[] {
  const shortestFirst = sites.toSorted((a, b) => a.end - a.start - (b.end - b.start));
  return distinctBy(shortestFirst, (span) => `${lineOf(snapshot, span)} ${span.file}`).sort(
    (a, b) => compareText(a.file, b.file) || a.start - b.start,
  );
}
