// Writes the document that shows the merged values of one release.
import type { Requests } from '../../../../common/src/protocol';
import { placeOf, releaseValues, type ReleaseValues } from '../../state';
import { OpenMap, unknownOf } from '../../template';
import type { Snapshot } from '../../workspace';
import { yamlLines, type ValueLine } from '../display/values';
import { placeName } from '../documents/places';
import { shownName } from '../documents/secrets';
import { statesIn } from '../documents/usages';

const commentColumnLimit = 60;

/** What Helm would be given for a release, as YAML with the origin of each value as a comment. */
export function effectiveValues(
  snapshot: Snapshot,
  params: Requests['helmfile/effectiveValues'][0],
): string {
  const load = snapshot.entry(params.entry).load(params.environment);
  for (const { state } of statesIn([load])) {
    const release = state.releases.find(({ key }) => key === params.release);
    if (!release) continue;
    const result = releaseValues(load, state, release);
    const notes = [
      `The values of ${shownName(release)} in the environment ${load.environment}.`,
      "The chart's own defaults lie underneath, and are not shown.",
      ...caveats(snapshot, result),
    ];
    const lines = [...yamlLines({ value: result.values, sensitive: false })];
    const widest = lines.reduce((most, { text }) => Math.max(most, text.length), 0);
    const column = Math.min(widest, commentColumnLimit);
    const body = lines.map((line) => {
      const remark = remarkOn(snapshot, line);
      return remark ? `${line.text.padEnd(column)}  ${comment(remark)}` : line.text;
    });
    return [...notes.map(comment), ...body, ''].join('\n');
  }
  throw new Error(`This release is not declared in the environment ${load.environment} any more.`);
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

function remarkOn(snapshot: Snapshot, { entry }: ValueLine): string {
  if (!entry) return '';
  const [container, key] = entry;
  const place = placeOf(container, key);
  const value = Array.isArray(container) ? container[Number(key)] : container.get(String(key));
  const reason = unknownOf(value ?? null)?.reason;
  const origin = place && placeName(snapshot, place.origin);
  return [origin, reason && `unknown, since ${reason}`].filter(Boolean).join(': ');
}

function comment(text: string): string {
  return `# ${text.replace(/\s+/g, ' ')}`;
}
