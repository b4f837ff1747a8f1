// What Upgrade Chart shows: a summary, the defaults that change, and the objects that differ.
import { isDeepStrictEqual } from 'node:util';
import type { ChartUpgrade, UpgradeSide } from '../../../common/src/chart-protocol';
import { counted, inParagraphs, listed, onOneLine } from '../../../common/src/wording';
import { parseManifest } from '../cluster/model/manifest';
import { isMap } from '../util/untyped';
import { compareManifests, summarizeChanges, type ObjectChange } from './compare';

type Values = Record<string, unknown>;

export interface UpgradePreview {
  /** Only the keys that differ. Undefined where none does. */
  defaults: [before: Values, after: Values] | undefined;
  /** Undefined where one of the versions gives no objects. */
  changes: ObjectChange[] | undefined;
  /** How many manifests are no YAML, since they have both sides of an unknown condition. */
  unread: number;
}

export function previewOf({ before, after }: ChartUpgrade, namespace: string): UpgradePreview {
  const valuesOf = ({ values }: UpgradeSide): unknown => JSON.parse(values);
  const [old, next] = before ? difference(valuesOf(before), valuesOf(after)) : [];
  const sides = [before?.manifests, after.manifests].map((manifests) =>
    manifests?.map(withoutVersions),
  );
  const [left, right] = sides.map((side) =>
    side?.flatMap((objects) => objects ?? []).join('\n---\n'),
  );
  return {
    defaults: isMap(old) && isMap(next) ? [old, next] : undefined,
    changes:
      left === undefined || right === undefined
        ? undefined
        : compareManifests(left, right, namespace, true),
    unread: sides[1]?.filter((objects) => !objects).length ?? 0,
  };
}

function difference(old: unknown, next: unknown): [unknown, unknown] | [] {
  if (isDeepStrictEqual(old, next)) return [];
  if (!isMap(old) || !isMap(next)) return [old, next];
  const pairs = [...new Set([...Object.keys(old), ...Object.keys(next)])].map(
    (key) => [key, difference(old[key], next[key])] as const,
  );
  const side = (index: number) =>
    Object.fromEntries(
      pairs.flatMap(([key, pair]) => (pair[index] === undefined ? [] : [[key, pair[index]]])),
    );
  return [side(0), side(1)];
}

/** Checksums go too, since they cover such labels. What else they cover is compared by itself. */
const folded: Record<string, RegExp> = {
  labels: /(^|[./_-])(chart|version)$/i,
  annotations: /checksum/i,
};

/** The objects of a manifest as JSON. A selector keeps its labels, since Kubernetes refuses a change of it. */
function withoutVersions(manifest: string): string[] | undefined {
  const fold = (key: string, value: unknown) => {
    const pattern = Object.hasOwn(folded, key) ? folded[key] : undefined;
    if (!pattern || !isMap(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, text]) => [name, pattern.test(name) ? '<folded>' : text]),
    );
  };
  try {
    return parseManifest(`${manifest}\n`).map((object) => JSON.stringify(object, fold));
  } catch {
    return undefined;
  }
}

/** `nameOf` gives a file's short name. The text may quote a value, so it must be masked. */
export function summaryOf(
  upgrade: ChartUpgrade,
  { defaults, changes, unread }: UpgradePreview,
  nameOf: (file: string) => string,
): string {
  const { before, after, lost, edit, lockEdit, others } = upgrade;
  const placed = edit ?? lockEdit;
  const place = placed && `${nameOf(placed.file)}:${placed.range.start.line + 1}`;
  const when = (condition: unknown, text: string) => (condition ? [text] : []);
  const lostLines = lost?.map(
    ({ key, place, meant }) =>
      `- ${onOneLine(key)}${place ? ` (${place})` : ''}${meant ? `. It may be ${meant} now.` : ''}`,
  );
  const aboutValues = lostLines?.length
    ? [`${counted(lostLines.length, 'value')} of yours will have no effect:`, ...lostLines]
    : [
        lost
          ? 'No value of yours loses its effect.'
          : 'Which values the chart reads cannot be told.',
      ];
  return `${inParagraphs([
    when(after.problem, `${after.version}: ${after.problem}`),
    before ? aboutValues : ['The present version is not at hand, so nothing is compared.'],
    [
      ...when(
        before,
        defaults
          ? 'Defaults that you have not set change, as shown below.'
          : 'No default that you rely on changes.',
      ),
      ...when(
        changes,
        `Objects: ${summarizeChanges(changes ?? []) || 'none differs'}, apart from version labels and checksums.`,
      ),
      ...when(
        before?.problem && !after.problem,
        `Objects are not compared. ${before?.version}: ${before?.problem}`,
      ),
      ...when(
        unread > 0,
        `Not compared, for an unknown condition: ${counted(unread, 'manifest')}.`,
      ),
      ...when(after.unapplied?.length, `Not applied here: ${listed(after.unapplied ?? [])}.`),
      ...when(upgrade.changesCrds, 'Its crds/ folder changes, and Helm does not upgrade those.'),
    ],
    [
      place
        ? `Apply Upgrade edits ${place}.`
        : `No text of the workspace sets this version alone. Set ${after.version} where it comes from.`,
      ...when(others.length > 0, `That place is shared, so this also moves ${listed(others, 20)}.`),
    ],
  ])}\n`;
}
