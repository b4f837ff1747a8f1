// Hides the secrets in manifests and values before they are shown.
import type { SecretPlace } from '../../../common/src/protocol';
import type { KubeObject } from '../cluster/model/objects';
import {
  isHidden,
  secretsAt,
  treatmentBelow,
  treatmentOfItem,
  type Treatment,
} from '../programs/find-secrets';
import { hideByShape, type Mask } from '../programs/mask';
import { hidden as hiddenInText } from '../programs/secret-texts';
import { isMap, textAt } from '../util/untyped';

export const hidden = '<hidden>';
const hiddenAndChanged = '<hidden, changed>';

/** What is known of a document's secrets by their origin. */
export interface Origins {
  mask: Mask;
  /** The places in the release's values. */
  places?: SecretPlace[];
}

const noOrigins: Origins = { mask: hideByShape };

const appliedCopy = 'kubectl.kubernetes.io/last-applied-configuration';

/**
 * Hides the secrets of one document, or of both sides of a comparison: give it the old side first,
 * and a hidden value that differs on the new side says so.
 */
export class Masker {
  private readonly seen = new Map<string, { raw: string; shown: string }>();

  /** By map or list, the keys that hold a secret by its origin, where no mask of a text hides it. */
  private readonly placed = new Map<object, Set<string>>();

  /** `revealed` shows all but a Secret's data, which is never shown. */
  constructor(
    private readonly revealed: boolean,
    private readonly origins = noOrigins,
  ) {}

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
    if (this.revealed) return values;
    const { mask, places } = this.origins;
    for (const { container, key, secrets } of secretsAt(values, places)) {
      if (secrets.every(({ text }) => mask(text) === hiddenInText)) continue;
      this.placed.set(container, (this.placed.get(container) ?? new Set<string>()).add(key));
    }
    return this.walk(values, '', 'ordinary');
  }

  private walk(value: unknown, path: string, treatment: Treatment): unknown {
    if (treatment === 'shown') return value;
    const isPlaced = (key: string | number) => this.placed.get(value as object)?.has(String(key));
    if (Array.isArray(value)) {
      // Items are known by name where they have one, so that an insertion does not make the later
      // ones differ.
      return value.map((item, index) =>
        this.walk(
          item,
          `${path}\n${textAt(item, 'name') || index}`,
          isPlaced(index) ? 'data' : treatmentOfItem(treatment, value, index),
        ),
      );
    }
    if (isMap(value)) {
      return mapEntries(value, (key, inner) =>
        this.walk(
          inner,
          `${path}\n${key}`,
          isPlaced(key) ? 'data' : treatmentBelow(treatment, key, value),
        ),
      );
    }
    if (typeof value !== 'string' && typeof value !== 'number') return value;
    const raw = String(value);
    const masked = isHidden(treatment) && raw ? hiddenInText : this.origins.mask(raw);
    if (masked === raw) return value;
    const shown = masked.trim() === hiddenInText ? hidden : masked;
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

function mapEntries(
  map: Record<string, unknown>,
  change: (key: string, value: unknown) => unknown,
) {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(key, value)]));
}
