// The words in which the command line and the editor tell of a changed release.
import type {
  ChangeKind,
  Difference,
  ObjectDifference,
  ReleaseChange,
  ReleaseIdentity,
} from './changes-protocol';
import { maskText } from './secrets';
import { counted, listed } from './wording';

export const changeWords: Record<ChangeKind, string> = {
  added: 'added',
  removed: 'removed',
  enabled: 'switched on',
  disabled: 'switched off',
  moved: 'moved',
  changed: 'changed',
  unknown: 'may have changed',
};

/** `namespace/name`, with the context behind it where there is one. */
export function releaseText({ name, namespace, kubeContext }: ReleaseIdentity): string {
  const place = namespace ? `${namespace}/${name}` : name;
  return kubeContext ? `${place} @ ${kubeContext}` : place;
}

export function differenceText({ key, before, after }: Difference): string {
  if (before === after) return `${key}: changed${after === maskText ? ` (${maskText})` : ''}`;
  return `${key}: ${before ?? '(not set)'} → ${after ?? '(not set)'}`;
}

export function objectText({ kind, name, change, fields }: ObjectDifference): string {
  const subject = `${kind} ${name}`.trim() || 'An object';
  return `${subject}: ${fields.length > 0 ? listed(fields, 5) : change}`;
}

/** What differs, in a few words: `version, 2 values, 1 object`. */
export function extentOf({ settings, values, objects = [] }: ReleaseChange): string {
  const keys = new Set(settings.map(({ key }) => key.replace(/[.[].*/s, '')));
  const counts = Object.entries({ value: values.length, object: objects.length })
    .filter(([, count]) => count > 0)
    .map(([noun, count]) => counted(count, noun));
  return [...keys, ...counts].join(', ');
}

/** `2 changed, 1 removed`, counting a release once for each environment. */
export function tallyOf(changes: readonly ReleaseChange[]): string {
  return Object.entries(changeWords)
    .map(([kind, words]) => ({
      words,
      count: changes.filter(({ change }) => change === kind).length,
    }))
    .flatMap(({ words, count }) => (count > 0 ? `${count} ${words}` : []))
    .join(', ');
}
