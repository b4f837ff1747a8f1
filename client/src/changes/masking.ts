import type { KubeObject } from '../cluster/object-types';
import { isMap, textAt } from '../common/fields';
import { createMask, looksSecret } from '../runs/mask';

const hidden = '<hidden>';
const hiddenAndChanged = '<hidden, changed>';

/** Hides what has the shape of a credential inside a text, such as the password of a URL. */
export const maskText = createMask({ env: {}, args: [] });

/** Keys that look secret and only point at a secret, or at a label. */
const reference = /Refs?$|^(imagePullSecrets|serviceAccountToken|topologyKey|existingSecret)$/;
const referenceLists = ['tolerations', 'matchExpressions', 'matchFields'];
const appliedCopy = 'kubectl.kubernetes.io/last-applied-configuration';

type Treatment = 'hide' | 'inspect' | 'show';

/**
 * Hides the secrets of one document, or of both sides of a comparison: give it the old side first,
 * and a hidden value that differs on the new side says so.
 */
export class Masker {
  private readonly seen = new Map<string, { raw: string; shown: string }>();

  /** `revealed` shows the values under secret-looking keys. A Secret's data is never shown. */
  constructor(private readonly revealed: boolean) {}

  object(object: KubeObject): unknown {
    // A definition's keys describe fields, and hold no values of them.
    const ordinary =
      this.revealed || object.kind === 'CustomResourceDefinition' ? 'show' : 'inspect';
    const isData = (key: string) =>
      object.kind === 'Secret' && ['data', 'stringData'].includes(key);
    return mapEntries(withoutAppliedCopy(object), (key, value) =>
      this.walk(value, key, isData(key) ? 'hide' : ordinary),
    );
  }

  values(values: Record<string, unknown>): unknown {
    return this.walk(values, '', this.revealed ? 'show' : 'inspect');
  }

  private walk(value: unknown, path: string, treatment: Treatment): unknown {
    if (treatment === 'show') return value;
    if (Array.isArray(value)) {
      // By name where there is one, so that an inserted item does not make the later ones differ.
      return value.map((item, index) =>
        this.walk(item, `${path}\n${textAt(item, 'name') || index}`, treatment),
      );
    }
    if (isMap(value)) {
      return mapEntries(value, (key, inner) =>
        this.walk(
          inner,
          `${path}\n${key}`,
          treatment === 'hide' ? 'hide' : treatmentOf(key, value),
        ),
      );
    }
    if (typeof value !== 'string' && typeof value !== 'number') return value;
    const raw = String(value);
    const shown = treatment === 'hide' && raw ? hidden : maskText(raw);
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

function treatmentOf(key: string, parent: Record<string, unknown>): Treatment {
  const value = parent[key];
  if (reference.test(key) && (typeof value === 'object' || !key.endsWith('Ref'))) return 'show';
  if (referenceLists.includes(key) && Array.isArray(value)) return 'show';
  // A volume names its Secret, and the keys to mount.
  if (key === 'secret' && textAt(value, 'secretName')) return 'show';
  if (key === 'items' && Array.isArray(value) && value.every((item) => textAt(item, 'path')))
    return 'show';
  // Charts take whole manifests as values, under names like `extraObjects`.
  if (parent.kind === 'Secret' && ['data', 'stringData'].includes(key)) return 'hide';
  // The items of `env` keep the telling name beside the value.
  const name = key === 'value' ? textAt(parent, 'name') : key;
  return looksSecret(name) || looksSecret(name.replace(/s$/, '')) ? 'hide' : 'inspect';
}

/** Hides, in free text such as a release's notes, every secret of its values and its Secrets. */
export function maskNotes(
  notes: string,
  values: Record<string, unknown>,
  objects: KubeObject[],
): string {
  const decoded = objects
    .filter(({ kind }) => kind === 'Secret')
    .flatMap(({ data }) => secretsIn(data, 'hide'))
    .map((encoded) => Buffer.from(encoded, 'base64').toString());
  return createMask({ env: {}, args: [] }, [
    ...secretsIn([values, objects], 'inspect'),
    ...decoded,
  ])(notes);
}

function secretsIn(value: unknown, treatment: Treatment): string[] {
  if (treatment === 'show') return [];
  if (Array.isArray(value)) return value.flatMap((item) => secretsIn(item, treatment));
  if (isMap(value)) {
    return Object.entries(value).flatMap(([key, inner]) =>
      secretsIn(inner, treatment === 'hide' ? 'hide' : treatmentOf(key, value)),
    );
  }
  const isText = typeof value === 'string' || typeof value === 'number';
  return treatment === 'hide' && isText ? [String(value)] : [];
}

function mapEntries(
  map: Record<string, unknown>,
  change: (key: string, value: unknown) => unknown,
) {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(key, value)]));
}
