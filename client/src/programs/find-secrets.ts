// Finds the secrets in values and objects: by their keys, and at the places that the server names.
import type { SecretPlace } from '../../../common/src/protocol';
import { isSecretKey, secrecyBelow, type Secrecy } from '../../../common/src/secrets';
import { isMap, textAt } from '../util/untyped';

/** Beside what its keys say of a value, a Secret's `data` is always hidden, and a `shown` one never is. */
export type Treatment = Secrecy | 'data' | 'shown';

export interface FoundSecret {
  text: string;
  /** Its own key suggests a secret, and not only one above it or its origin. */
  named: boolean;
}

export function isHidden(treatment: Treatment): boolean {
  return treatment === 'secret' || treatment === 'data';
}

/** Adds what the shape of a manifest tells to what the key alone does. */
export function treatmentBelow(
  above: Treatment,
  key: string,
  parent: Record<string, unknown>,
): Treatment {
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
  return secrecyBelow(above, tellingName(key, parent));
}

/** In a list of arguments, the item after a flag such as `--cookie-secret` is that flag's value. */
export function treatmentOfItem(above: Treatment, list: unknown[], index: number): Treatment {
  const [flag, item] = [list[index - 1], list[index]];
  const isValue =
    typeof flag === 'string' && /^--?[\w.-]+$/.test(flag) && !String(item).startsWith('-');
  return above === 'ordinary' && isValue && isSecretKey(flag) ? 'secret' : above;
}

/** An item of `env` has the name that marks a secret beside its value, and not above it. */
function tellingName(key: string, parent: Record<string, unknown>): string {
  return (key === 'value' && textAt(parent, 'name')) || key;
}

/** The scalars under secret-looking keys and in Secrets. Under `data`, that is all of them. */
export function secretsIn(value: unknown, treatment: Treatment, named = false): FoundSecret[] {
  if (Array.isArray(value)) {
    return value.flatMap((item, index) =>
      secretsIn(item, treatmentOfItem(treatment, value, index), named),
    );
  }
  if (isMap(value)) {
    return Object.entries(value).flatMap(([key, inner]) => {
      const below = treatmentBelow(treatment, key, value);
      const found = secretsIn(inner, below, isSecretKey(tellingName(key, value)));
      return value.kind === 'Secret' && key === 'data' ? found.flatMap(withDecoded) : found;
    });
  }
  const text = textOf(value);
  return isHidden(treatment) && text ? [{ text, named }] : [];
}

/** The encoded form is masked with the decoded one, unless it is no base64 or holds no text. */
function withDecoded(secret: FoundSecret): FoundSecret[] {
  const text = Buffer.from(secret.text, 'base64').toString();
  const isText = Buffer.from(text).toString('base64') === secret.text;
  return isText ? [{ ...secret, text }] : [secret, { ...secret, text }];
}

/** A value at one of the server's places: `container[key]`. */
export interface PlacedSecret {
  container: object;
  key: string;
  secrets: FoundSecret[];
}

export function secretsAt(values: unknown, places: readonly SecretPlace[] = []): PlacedSecret[] {
  return places.flatMap(({ path, around, except }) => {
    let entries = entriesOf({ values });
    for (const step of path) {
      entries = entries.flatMap(({ value }) =>
        entriesOf(value).filter(({ key, name }) => step === name || String(step) === key),
      );
    }
    if (except) {
      entries = entries.flatMap((entry) =>
        textOf(entry.value)
          ? entry
          : entriesOf(entry.value).filter(({ name }) => !name || !except.includes(name)),
      );
    }
    return entries.flatMap(({ container, key, value }) => {
      const text = textOf(value);
      const parts =
        around && text ? (between(text, around) ?? lineByLine(text, around)) : undefined;
      const secrets = parts?.map((text) => ({ text, named: false })) ?? secretsIn(value, 'data');
      return secrets.length > 0 ? { container, key, secrets } : [];
    });
  });
}

function entriesOf(container: unknown) {
  if (!isMap(container) && !Array.isArray(container)) return [];
  return Object.entries(container as object).map(([key, value]: [string, unknown]) => {
    const name = isMap(container) ? key : textAt(value, 'name') || textOf(value);
    return { container, key, name, value };
  });
}

/** What stands between the pieces. Undefined where the text is not made of them. */
function between(text: string, [first = '', ...pieces]: string[]): string[] | undefined {
  const last = pieces.pop();
  if (last === undefined) return text === first ? [] : undefined;
  if (!text.startsWith(first) || !text.endsWith(last)) return undefined;
  let rest = text.slice(first.length, text.length - last.length);
  const parts: string[] = [];
  for (const piece of pieces) {
    const at = rest.indexOf(piece);
    // A piece that occurs more often than it is written may be a part of a secret.
    const written = pieces.filter((other) => other === piece).length;
    if (at < 0 || (piece && rest.split(piece).length > written + 1)) return undefined;
    parts.push(rest.slice(0, at));
    rest = rest.slice(at + piece.length);
  }
  return [...parts, rest].filter(Boolean);
}

/** For a text that was written otherwise at the time. A line that fits no line is a secret whole. */
function lineByLine(text: string, around: string[]): string[] {
  const written = around
    .join('\0')
    .split('\n')
    .map((line) => line.split('\0'));
  const clear = new Set(written.filter((pieces) => pieces.length === 1).flat());
  const telling = written.filter((pieces) => pieces.length > 1 && pieces.join('').trim());
  return text
    .split('\n')
    .filter((line) => line && !clear.has(line))
    .flatMap((line) => telling.map((pieces) => between(line, pieces)).find(Boolean) ?? line);
}

function textOf(value: unknown): string {
  return ['string', 'number', 'bigint'].includes(typeof value) ? String(value) : '';
}
