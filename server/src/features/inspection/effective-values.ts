// Writes the document that shows the merged values of one release.
import type { Requests } from '../../../../common/src/protocol';
import { ChartError, UnknownChart, valuesWithDefaults } from '../../charts';
import { placeOf, releaseValues, type ReleaseValues } from '../../state';
import { OpenMap, replacePlaceholders, unknownOf, type ValueMap } from '../../template';
import type { Snapshot } from '../../workspace';
import type { ReleaseInState } from '../chart-values/charts';
import { yamlLines, type ValueLine } from '../display/values';
import { placeName } from '../documents/places';
import { shownName } from '../documents/secrets';
import { findRelease } from './release-rendering';

const commentColumnLimit = 60;
const defaultMark = 'chart default';

/** What Helm would be given for a release, as YAML with the origin of each value as a comment. */
export function effectiveValues(
  snapshot: Snapshot,
  params: Requests['helmfile/effectiveValues'][0],
): string {
  const found = findRelease(snapshot, params);
  if (!found) {
    const { environment } = snapshot.entry(params.entry).load(params.environment);
    throw new Error(`This release is not declared in the environment ${environment} any more.`);
  }
  const { load, state, release } = found;
  const result = releaseValues(load, state, release);
  const { values, note } = params.withDefaults
    ? withDefaults(snapshot, found)
    : { note: "The chart's own defaults lie underneath, and are not shown." };
  const name = params.revealed
    ? [release.namespace.value, release.name.value].filter(Boolean).join('/')
    : shownName(release);
  const notes = [
    `The values of ${replacePlaceholders(name)} in the environment ${load.environment}.`,
    note,
    ...caveats(snapshot, result),
  ];
  const shown = { value: values ?? result.values, sensitive: false, hasDefaults: !!values };
  const lines = [...yamlLines(shown, params.revealed)];
  const widest = lines.reduce((most, { text }) => Math.max(most, text.length), 0);
  const column = Math.min(widest, commentColumnLimit);
  const body = lines.map((line) => {
    const remark = remarkOn(snapshot, line, values ? defaultMark : undefined);
    return remark ? `${line.text.padEnd(column)}  ${comment(remark)}` : line.text;
  });
  return [...notes.map(comment), ...body, ''].join('\n');
}

function withDefaults(
  { charts }: Snapshot,
  { load, state, release }: ReleaseInState,
): { values?: ValueMap; note: string } {
  try {
    const values = valuesWithDefaults(charts, load, state, release);
    return {
      values,
      note: `The chart's own defaults are shown too, each marked "${defaultMark}".`,
    };
  } catch (error) {
    if (error instanceof UnknownChart)
      return { note: `The chart's defaults cannot be shown, since ${error.message}.` };
    if (!(error instanceof ChartError)) throw error;
    return { note: `The chart's defaults cannot be shown. ${replacePlaceholders(error.message)}` };
  }
}

function caveats(snapshot: Snapshot, { values, paths, faults }: ReleaseValues): string[] {
  const unread = paths.flatMap(({ path, unknown }) =>
    unknown ? `Left out: ${placeName(snapshot, path.origin)}, since ${unknown.reason}.` : [],
  );
  if (values instanceof OpenMap && unread.length === 0) {
    unread.push(`Some values may be missing, since ${values.unknown.reason}.`);
  }
  return faults.length > 0
    ? [...unread, 'Its values have problems, so some may be missing.']
    : unread;
}

/** `otherwise` is said of an entry that the user wrote nowhere. */
function remarkOn(snapshot: Snapshot, { entry }: ValueLine, otherwise?: string): string {
  if (!entry) return '';
  const [container, key] = entry;
  const place = placeOf(container, key);
  const value = Array.isArray(container) ? container[Number(key)] : container.get(String(key));
  const reason = unknownOf(value ?? null)?.reason;
  const origin = place ? placeName(snapshot, place.origin) : otherwise;
  return [origin, reason && `unknown, since ${reason}`].filter(Boolean).join(': ');
}

function comment(text: string): string {
  return `# ${text.replace(/\s+/g, ' ')}`;
}
