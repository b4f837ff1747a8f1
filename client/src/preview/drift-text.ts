// Puts drift into words and into the two sides of a comparison, with its secrets masked.
import { onOneLine, shortened } from '../../../common/src/wording';
import type { KubeObject } from '../cluster/model/objects';
import { fieldAt, isMap } from '../util/untyped';
import { nameOf } from './live/cluster-view';
import type { DriftedField, DriftedObject } from './live/drift';
import { comparable, pathText, type Step } from './live/fields';
import { hidden, Masker, type Origins } from './masking';
import { valuesText, type DiffSides } from './texts';

/** One masked sentence for each field, or for an object that is gone. */
export function driftLines(object: DriftedObject, origins: Origins): string[] {
  const name = nameOf(object.ref);
  if (!object.live) return [`${name} was deleted.`];
  const brief = (value: unknown) =>
    value === undefined ? 'not set' : shortened(JSON.stringify(value), 80);
  return shownFields(object, object.live, false, origins).map(
    ({ path, declared, live, who }) =>
      `${name}: ${path} is ${brief(live)}, not ${brief(declared)}. ${who}`,
  );
}

/** On the left what Helm wrote, and on the right what the cluster has. */
export function driftSides(object: DriftedObject, revealed: boolean, origins: Origins): DiffSides {
  const text = (value: unknown) => valuesText(value as Record<string, unknown>, true);
  if (!object.live) {
    const before = text(new Masker(revealed, origins).object(object.declared));
    return { before, after: '# It was deleted from the cluster.\n' };
  }
  const fields = shownFields(object, object.live, revealed, origins);
  // The last step stands beside the value, since a narrow editor cuts off the end of a long path.
  const side = (entry: (field: (typeof fields)[number]) => [remark: string, value: unknown]) =>
    fields
      .map((field) => {
        const [remark, value] = entry(field);
        const line =
          value === undefined ? `# ${field.last} is not set.\n` : text({ [field.last]: value });
        return `# ${field.path}\n# ${remark}\n${line}`;
      })
      .join('\n');
  return {
    before: side(({ declared }) => ['As Helm wrote it.', declared]),
    after: side(({ live, who }) => [who, live]),
  };
}

/** Whole objects are masked, since what stands around a value tells whether it is a secret. */
function shownFields(
  { declared, fields }: DriftedObject,
  live: KubeObject,
  revealed: boolean,
  origins: Origins,
) {
  const masker = new Masker(revealed, origins);
  const sides = [comparable(declared) as KubeObject, live].map((raw) => ({
    raw,
    masked: masker.object(raw),
  }));
  return fields.map((field) => {
    const [old, now] = sides.map(({ raw, masked }) => valueAt(raw, masked, field.path));
    // A value that has taken the place of a secret is most likely one too, though no mask knows it.
    const replacesSecret = now !== undefined && masksIn(now) < masksIn(old);
    const from = field.path.findLastIndex((step) => typeof step === 'string');
    return {
      last: onOneLine(origins.mask(pathText(field.path.slice(from)).replace(/^\["(.*)"\]$/, '$1'))),
      path: onOneLine(origins.mask(pathText(field.path))),
      declared: old,
      live: replacesSecret ? hidden : now,
      who: whoChanged(field),
    };
  });
}

function masksIn(value: unknown): number {
  return JSON.stringify(value ?? '').match(/\*\*\*|"<hidden/g)?.length ?? 0;
}

/** Finds the way in the raw object, since masking may have hidden the names of items. */
function valueAt(raw: unknown, masked: unknown, [step, ...rest]: Step[]): unknown {
  if (step === undefined) return masked ?? undefined;
  if (typeof step === 'string')
    return isMap(raw) ? valueAt(raw[step], fieldAt(masked, step), rest) : undefined;
  if (!Array.isArray(raw) || !Array.isArray(masked)) return undefined;
  const index = step.nameOf
    ? raw.findLastIndex((item) => step.nameOf?.(item) === step.label)
    : Number(step.label);
  return valueAt(raw[index], masked[index], rest);
}

function whoChanged({ changedBy }: DriftedField): string {
  if (!changedBy) return 'The cluster did not record who changed it.';
  return onOneLine(
    `Changed by ${changedBy.name}${changedBy.time && `, last at ${changedBy.time}`}.`,
  );
}
