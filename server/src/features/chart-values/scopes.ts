// Works out which charts have a say in one place of a release's values: the chart itself, the
// subchart that the place leads into, every subchart for a global, and one that is imported from.
import { satisfiesConstraint } from '../../../../common/src/version-ranges';
import type { Chart } from '../../charts';
import type { KeyPath } from '../../state/schema';

/** A place in the values, as one chart sees it. */
export interface Scope {
  readonly chart: Chart;
  readonly path: KeyPath;
}

/** A chart comes before its subcharts, whose defaults it overrides. */
export function scopesOf(chart: Chart, path: KeyPath): Scope[] {
  const below = subchartsOf(chart).flatMap(({ name, subchart, imports }) => {
    if (path[0] === name) return scopesOf(subchart, path.slice(1));
    if (path[0] === 'global') return scopesOf(subchart, path);
    return imports
      .filter(({ to }) => startsWith(path, to))
      .flatMap(({ from, to }) => scopesOf(subchart, [...from, ...path.slice(to.length)]));
  });
  return [{ chart, path }, ...below];
}

/** Each subchart under the name that its values have, which is once for each of its aliases. */
export function subchartsOf({ metadata, subcharts }: Chart) {
  return subcharts.flatMap((subchart) => {
    const { name, version } = subchart.metadata;
    const uses = (metadata.dependencies ?? []).filter(
      (one) => one.name === name && satisfiesConstraint(one.version || '*', version) === true,
    );
    if (uses.length === 0) return { name, subchart, imports: [] };
    return uses.map(({ alias, importValues }) => ({
      name: alias || name,
      subchart,
      imports: importValues.map((item) =>
        item instanceof Map
          ? { from: stepsOf(item.get('child')), to: stepsOf(item.get('parent')) }
          : { from: ['exports', ...stepsOf(item)], to: [] },
      ),
    }));
  });
}

export function stepsOf(dotted: unknown): string[] {
  return typeof dotted === 'string' ? dotted.trim().split('.').filter(Boolean) : [];
}

export function startsWith(path: KeyPath, start: KeyPath): boolean {
  return start.every((step, index) => path[index] === step);
}
