// Decides which values a feature must mask: those that derive from an OS variable, which the loader
// marks, and those that `common/src/secrets.ts` calls secret by the keys above them.
import {
  isSecretKey,
  isSecretPath,
  maskText,
  secrecyBelow,
  type Secrecy,
} from '../../../../common/src/secrets';
import { isSensitive, placeOf, type Effective } from '../../state';
import { childOf, lastNodeBefore, pathOf, touches, type Syntax } from '../../syntax';
import {
  GoObject,
  type ExpressionTrace,
  type Trace,
  type Traced,
  type Value,
  type ValueMap,
} from '../../template';
import type { Span } from '../../text/spans';

/** A value with what the keys on the way to it say. One without `secrecy` is `ordinary`. */
export interface MaskableValue extends Traced {
  readonly secrecy?: Secrecy | undefined;
  /** Set where an entry with no place is a chart's default, and not something that a template built. */
  readonly hasDefaults?: boolean | undefined;
}

export function isMasked({ sensitive, secrecy }: MaskableValue): boolean {
  return sensitive || secrecy === 'secret';
}

/** Takes one step down a tree of values. `container` is the map or list that `owner` holds. */
export function maskableEntry(
  owner: Omit<MaskableValue, 'value'>,
  container: ValueMap | Value[],
  key: string | number,
  value: Value,
): MaskableValue {
  const { hasDefaults } = owner;
  const place = placeOf(container, key);
  // A list of variables has the telling word beside the value: `{name: DB_PASSWORD, value: x}`.
  const name = key === 'value' && container instanceof Map ? container.get('name') : undefined;
  // Below a secret key, only an entry's place can tell that it is not made from an OS variable.
  // One that a template built has no place, so it stays masked even under a harmless name.
  const isSecret =
    (typeof name === 'string' && isSecretPath([name])) ||
    (owner.secrecy === 'secret' && !place && !hasDefaults);
  // An empty default or a switch gives nothing away, and a mask would suggest that a secret is set.
  const isBlank =
    !value || value === true || (Array.isArray(value) ? value.length : fieldsOf(value)?.size) === 0;
  if (hasDefaults && !place && isBlank) return { value, sensitive: owner.sensitive };
  return {
    value,
    hasDefaults,
    sensitive: owner.sensitive || place?.sensitive === true,
    secrecy: isSecret ? 'secret' : secrecyBelow(owner.secrecy ?? 'ordinary', key),
  };
}

/**
 * Gives a function that adds to a traced value what the keys read on the way to it say. The loader
 * judges each key alone, and so misses a secret such as `tls.key`.
 */
export function secrecyInTrace({ reads }: Trace): (traced: ExpressionTrace) => MaskableValue {
  const ofContainers = new Map<Value, Secrecy>();
  const secretReads: Span[] = [];
  for (const { span, map, key } of reads) {
    const value = map.get(key) ?? null;
    const secrecy = secrecyBelow(ofContainers.get(map) ?? 'ordinary', key);
    if (secrecy === 'ordinary') continue;
    if (value instanceof Map || Array.isArray(value)) {
      // A loop reaches the maps in a list without reading a key.
      const items = Array.isArray(value) ? value.filter((item) => item instanceof Map) : [];
      for (const container of [value, ...items]) ofContainers.set(container, secrecy);
    } else if (secrecy === 'secret') secretReads.push(span);
  }
  return ({ value, sensitive, span }) => ({
    value,
    sensitive:
      sensitive ||
      secretReads.some(({ file, start }) => file === span.file && touches(span, start)),
    secrecy: ofContainers.get(value),
  });
}

/** Whether what an action prints at this offset lands under a secret-looking key or `name`. */
export function isSecretPlace({ parts }: Syntax, offset: number): boolean {
  const node = lastNodeBefore(parts, offset);
  if (!node) return false;
  const name = node.step === 'value' ? childOf(node.parent, 'name')?.value?.text : undefined;
  return isSecretPath([...pathOf(node), name ?? '']);
}

/** Whether a field of a release must be masked. For a label, `key` is the label's key. */
export function isSecretField({ node }: Pick<Effective, 'node'>, key = ''): boolean {
  return isSecretKey(key) || (node !== undefined && isSensitive(node));
}

export function shownField(field: Effective, key = ''): string {
  return isSecretField(field, key) ? maskText : field.value;
}

/** `namespace/name`, or the name alone. */
export function shownName({ name, namespace }: Record<'name' | 'namespace', Effective>): string {
  return namespace.value ? `${shownField(namespace)}/${shownField(name)}` : shownField(name);
}

/** The fields of a map or a struct. Other values have none. */
export function fieldsOf(value: Value | undefined): ValueMap | undefined {
  if (value instanceof Map) return value;
  // The loader knows which fields are secret by this very map, so it must not be copied.
  return value instanceof GoObject ? (value.fields as ValueMap) : undefined;
}
