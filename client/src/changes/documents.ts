// The documents in which the editor compares a changed release: a summary, settings, values and objects.
import { changeWords, releaseText } from '../../../common/src/change-wording';
import type {
  Difference,
  ObjectDifference,
  ReleaseChange,
} from '../../../common/src/changes-protocol';
import { maskText } from '../../../common/src/secrets';
import { parseManifest } from '../cluster/model/manifest';
import { ManifestText } from '../preview/masked-yaml';
import { hidden } from '../preview/masking';
import { objectSides, type DiffSides } from '../preview/texts';
import type { Mask } from '../programs/mask';

export interface ChangeDocument {
  path: string[];
  sides: (revealed: boolean) => DiffSides;
}

/** `change` is from a masked report. */
export function documentsOf(change: ReleaseChange, mask: Mask): ChangeDocument[] {
  const { environment, namespace, name, from, notes, settings, values, objects = [] } = change;
  const folder = [environment, namespace, name].filter(Boolean);
  const summary = [
    `${releaseText(change)} in ${environment}: ${changeWords[change.change]}.`,
    ...(from ? [`It was ${releaseText(from)}.`] : []),
    ...notes,
    '',
  ].join('\n');
  const texts: [string, DiffSides | false][] = [
    ['Summary.txt', (change.change !== 'changed' || notes.length > 0) && { after: summary }],
    ['Settings.yaml', settings.length > 0 && sidesOf(settings)],
    ['Values.yaml', values.length > 0 && sidesOf(values)],
  ];
  return [
    ...texts.flatMap(([file, sides]) =>
      sides ? { path: [...folder, file], sides: () => sides } : [],
    ),
    ...objects.map((object) => ({
      path: [...folder, `${object.kind} ${object.name}.yaml`],
      sides: (revealed: boolean) => sidesOfObject(object, revealed, mask),
    })),
  ];
}

function sidesOf(differences: readonly Difference[]): DiffSides {
  const [before, after] = (['before', 'after'] as const).map((side) =>
    differences
      .filter((one) => one[side] !== undefined)
      .map((one) => {
        const isSame = side === 'after' && one.before === one.after;
        // `<hidden>` is how the objects beside it are masked.
        if (one[side] === maskText) return `${one.key}: ${isSame ? '<hidden, changed>' : hidden}\n`;
        return `${one.key}: ${one[side]}${isSame ? ' # changed' : ''}\n`;
      })
      .join(''),
  );
  return { before, after };
}

function sidesOfObject(object: ObjectDifference, revealed: boolean, mask: Mask): DiffSides {
  const texts = [object.before, object.after];
  const parsed = texts.map((text) => (text === undefined ? undefined : onlyObjectIn(text)));
  if (!parsed.includes(null))
    return objectSides(
      { before: parsed[0] ?? undefined, after: parsed[1] ?? undefined },
      revealed,
      { mask },
    );
  const [before, after] = texts.map(
    (text) => text && `${new ManifestText(text).masked(mask, revealed)}\n`,
  );
  return { before, after };
}

/** Null for a list, and for a text that is no YAML because it has both sides of an unknown condition. */
function onlyObjectIn(text: string) {
  try {
    const [object, another] = parseManifest(`${text}\n`);
    return object && !another ? object : null;
  } catch {
    return null;
  }
}
