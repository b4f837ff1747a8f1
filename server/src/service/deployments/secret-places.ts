// Finds the places in a release's values that hold a secret by its origin. We cannot know what a
// `secrets` file or a `ref+` reference gives, but we know where it lands.
import type { SecretPlace } from '../../../../common/src/protocol';
import { placeOf } from '../../state';
import {
  Int64,
  OpenMap,
  replacePlaceholders,
  Unknown,
  UnknownEntry,
  unknownInText,
  type Value,
  type ValueMap,
} from '../../template';
import type { YamlNode } from '../../yaml';

type Path = SecretPlace['path'];

/** Stands in a text for a part that we cannot know. */
const hole = '\0';
/** A reference ends at a `+` or with its line. sops writes the second form in place of a value. */
const fetched = /(?:secret)?ref\+[a-z\d]+:\/\/[^+\n]*\+?|^ENC\[.*/g;
/** A template can make a map hold itself. */
const deepest = 40;

/** The text of a string or a number, unless some of it is unknown or yet to be fetched. */
export function knownText(value: Value): string | undefined {
  if (value instanceof Int64) return String(value.value);
  if (typeof value === 'bigint' || typeof value === 'number') return String(value);
  const isKnown = typeof value === 'string' && !unknownInText(value) && value.search(fetched) < 0;
  return isKnown ? value : undefined;
}

/**
 * `known` are the secrets whose values we do know. `lacksVariable` says that a template reads a
 * variable which is not set here. Whoever deployed may have had it, so what is empty here
 * may be a secret in Helm's record. So may a key that one of the `secretsFiles` no longer has.
 */
export function secretPlacesIn(
  values: ValueMap,
  known: readonly string[],
  lacksVariable: boolean,
  secretsFiles: ReadonlySet<string>,
): SecretPlace[] {
  const places: SecretPlace[] = [];

  const isFromSecrets = (map: ValueMap) =>
    secretsFiles.size > 0 &&
    [...map.keys()].some((key) => secretsFiles.has(placeOf(map, key)?.keyOrigin?.file ?? ''));

  /** With `doubted`, a secret decides what stands here, so only what is written is harmless. */
  const visit = (value: Value, path: Path, doubted: boolean, node?: YamlNode): void => {
    if (path.length > deepest) return;
    if (lacksVariable && (value === '' || value === null)) places.push({ path });
    else if (value instanceof Unknown) visitUnknown(value, path, node);
    else if (value instanceof Map) {
      if (doubted || (value instanceof OpenMap && value.unknown.secret) || isFromSecrets(value))
        places.push({ path, except: [...value.keys()] });
      for (const [key, inner] of value)
        visit(inner, [...path, key], doubted, placeOf(value, key)?.node);
    } else if (Array.isArray(value)) visitList(value, path, doubted, false);
    else visitText(typeof value === 'string' ? value : (knownText(value) ?? ''), path, doubted);
  };

  const visitText = (text: string, path: Path, doubted: boolean) => {
    let isSecret = false;
    const secretHole = () => ((isSecret = true), hole);
    const written = replacePlaceholders(text, (unknown) =>
      hidesSecret(unknown) ? secretHole() : hole,
    );
    const around = known
      .reduce(
        (rest, secret) => (rest.includes(secret) ? rest.replaceAll(secret, secretHole) : rest),
        written.replace(fetched, secretHole),
      )
      .split(hole);
    if (isSecret || doubted) places.push(around.join('') ? { path, around } : { path });
  };

  /** An unknown under a condition, or beneath an unknown layer, may still be what is written. */
  const visitUnknown = (unknown: Unknown, path: Path, node: YamlNode | undefined) => {
    const isWhole = unknown.secret && unknown.kind !== 'fetched-secret';
    const isConditional = unknown instanceof UnknownEntry || node?.kind === 'list';
    if (!node || (isWhole && !isConditional)) {
      if (hidesSecret(unknown)) places.push({ path });
      return;
    }
    const written = asWritten(node);
    if (Array.isArray(written)) visitList(written, path, unknown.secret, true);
    else visit(written, path, unknown.secret);
  };

  /** An unknown item may stand for any number of items, and then an index tells nothing. */
  const visitList = (list: Value[], path: Path, doubted: boolean, isConditional: boolean) => {
    const shifts = doubted || isConditional || list.some((item) => item instanceof Unknown);
    const except: string[] = [];
    let isSecret = doubted;
    list.forEach((item, index) => {
      const name = item instanceof Map ? knownText(item.get('name') ?? null) : undefined;
      const before = places.length;
      visit(item, [...path, name || index], doubted && !!name, placeOf(list, index)?.node);
      if (name) except.push(name);
      else if (places.length === before) except.push(knownText(item) ?? '');
      else if (shifts) isSecret = places.splice(before).length > 0;
    });
    if (isSecret) places.push({ path, except });
  };

  visit(values, [], false);
  return places;
}

/** An action that fails now may have given a secret when the release was deployed. */
function hidesSecret({ secret, kind }: Unknown): boolean {
  return secret || kind === 'failed-action';
}

/** A node as it is written, whatever conditions it stands under. */
function asWritten(node: YamlNode): Value {
  if (node.kind === 'scalar') return node.text;
  if (node.kind === 'list') return node.items.map(asWritten);
  const entries = node.entries
    .filter(({ key }) => !unknownInText(key.text))
    .map(({ key, value }) => [key.text, asWritten(value)] as const);
  const unknown = node.entries.map(({ key }) => unknownInText(key.text)).find(Boolean);
  return unknown ? new OpenMap(unknown, entries) : new Map(entries);
}
