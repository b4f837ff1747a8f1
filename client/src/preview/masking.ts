// Hides the secrets in manifests, values and notes before they are shown.
import { secrecyBelow, type Secrecy } from '../../../common/src/secrets';
import type { KubeObject } from '../cluster/model/objects';
import { createMask } from '../programs/mask';
import { isMap, textAt } from '../util/untyped';

const hidden = '<hidden>';
const hiddenAndChanged = '<hidden, changed>';

/** Hides what has the shape of a credential inside a text, such as the password of a URL. */
export const maskText = createMask({ env: {}, args: [] });

const appliedCopy = 'kubectl.kubernetes.io/last-applied-configuration';

/** Beside what its keys say of a value, a Secret's `data` is always hidden, and a `shown` one never is. */
type Treatment = Secrecy | 'data' | 'shown';

/**
 * Hides the secrets of one document, or of both sides of a comparison: give it the old side first,
 * and a hidden value that differs on the new side says so.
 */
export class Masker {
  private readonly seen = new Map<string, { raw: string; shown: string }>();

  /** `revealed` shows the values under secret-looking keys. A Secret's data is never shown. */
  constructor(private readonly revealed: boolean) {}

  object(object: KubeObject): unknown {
    // The keys of a custom resource definition describe fields, and hold no values of them.
    const ordinary =
      this.revealed || object.kind === 'CustomResourceDefinition' ? 'shown' : 'ordinary';
    const isData = (key: string) =>
      object.kind === 'Secret' && ['data', 'stringData'].includes(key);
    return mapEntries(withoutAppliedCopy(object), (key, value) =>
      this.walk(value, key, isData(key) ? 'data' : ordinary),
    );
  }

  values(values: Record<string, unknown>): unknown {
    return this.walk(values, '', this.revealed ? 'shown' : 'ordinary');
  }

  private walk(value: unknown, path: string, treatment: Treatment): unknown {
    if (treatment === 'shown') return value;
    if (Array.isArray(value)) {
      // Items are known by name where they have one, so that an insertion does not make the later
      // ones differ.
      return value.map((item, index) =>
        this.walk(item, `${path}\n${textAt(item, 'name') || index}`, treatment),
      );
    }
    if (isMap(value)) {
      return mapEntries(value, (key, inner) =>
        this.walk(inner, `${path}\n${key}`, treatmentBelow(treatment, key, value)),
      );
    }
    if (typeof value !== 'string' && typeof value !== 'number') return value;
    const raw = String(value);
    const shown = isHidden(treatment) && raw ? hidden : maskText(raw);
    if (shown === raw) return value;
    const earlier = this.seen.get(path) ?? { raw, shown };
    this.seen.set(path, earlier);
    if (earlier.raw === raw || earlier.shown !== shown) return shown;
    return shown === hidden ? hiddenAndChanged : `${shown.trimEnd()} ${hiddenAndChanged}`;
  }
}

/** `kubectl apply` keeps the whole object in an annotation, secrets included. */
function withoutAppliedCopy(object: KubeObject): KubeObject {
  if (!textAt(object.metadata, 'annotations', appliedCopy)) return object;
  const annotations = { ...object.metadata.annotations, [appliedCopy]: hidden };
  return { ...object, metadata: { ...object.metadata, annotations } };
}

function isHidden(treatment: Treatment): boolean {
  return treatment === 'secret' || treatment === 'data';
}

/** Adds what the shape of a manifest tells to what the key alone does. */
function treatmentBelow(above: Treatment, key: string, parent: Record<string, unknown>): Treatment {
  if (above === 'data' || above === 'shown') return above;
  // Charts take whole manifests as values, under names like `extraObjects`.
  if (parent.kind === 'Secret' && ['data', 'stringData'].includes(key)) return 'data';
  const value = parent[key];
  // A volume names its Secret and the keys to mount, as a map under `…Ref` does.
  const isReference =
    (key.endsWith('Ref') && isMap(value)) ||
    (key === 'secret' && textAt(value, 'secretName')) ||
    (key === 'items' && Array.isArray(value) && value.every((item) => textAt(item, 'path')));
  if (isReference && above !== 'secret') return 'reference';
  // An item of `env` has the name that marks a secret beside its value, and not above it.
  return secrecyBelow(above, (key === 'value' && textAt(parent, 'name')) || key);
}

/** Hides, in free text such as a release's notes, every secret of its values and its Secrets. */
export function maskNotes(
  notes: string,
  values: Record<string, unknown>,
  objects: KubeObject[],
): string {
  const decoded = objects
    .filter(({ kind }) => kind === 'Secret')
    .flatMap(({ data }) => secretsIn(data, 'data'))
    .map((encoded) => Buffer.from(encoded, 'base64').toString());
  return createMask({ env: {}, args: [] }, [
    ...secretsIn([values, objects], 'ordinary'),
    ...decoded,
  ])(notes);
}

function secretsIn(value: unknown, treatment: Treatment): string[] {
  if (treatment === 'shown') return [];
  if (Array.isArray(value)) return value.flatMap((item) => secretsIn(item, treatment));
  if (isMap(value)) {
    return Object.entries(value).flatMap(([key, inner]) =>
      secretsIn(inner, treatmentBelow(treatment, key, value)),
    );
  }
  const isText = typeof value === 'string' || typeof value === 'number';
  return isHidden(treatment) && isText ? [String(value)] : [];
}

function mapEntries(
  map: Record<string, unknown>,
  change: (key: string, value: unknown) => unknown,
) {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(key, value)]));
}
