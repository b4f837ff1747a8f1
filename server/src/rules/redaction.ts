// Messages quote names and paths, and a template may have made those from a secret. Every message
// passes through here, so that no rule has to remember that.
import { isSecretKey, maskText } from '../../../common/src/secrets';
import type { Value } from '../template';
import type { Context } from './context';

/** A shorter secret is masked only as a whole word, or it would garble the words around it. */
const distinctiveLength = 6;

/** Masks the load's secrets in a text, except those that stand in `visible` for all to read. */
export type Redact = (text: string, visible: () => string) => string;

export function redactorFor(context: Context): Redact {
  let secrets: string[] | undefined;
  return (text, visible) => {
    secrets ??= collectSecrets(context);
    return secrets.reduce(
      (rest, secret) =>
        rest.includes(secret) && !isWrittenIn(visible(), secret) ? mask(rest, secret) : rest,
      text,
    );
  };
}

function mask(text: string, secret: string): string {
  if (secret.length >= distinctiveLength) {
    // A password such as `secret` is also part of ordinary words.
    return text.replaceAll(/^[a-z]+$/.test(secret) ? wordPattern(secret) : secret, maskText);
  }
  return text.replace(/`[^`]*`|"[^"]*"/g, (quoted) =>
    quoted.replace(wordPattern(secret), maskText),
  );
}

function isWrittenIn(text: string, secret: string): boolean {
  return wordPattern(secret).test(text);
}

function wordPattern(word: string): RegExp {
  return new RegExp(`(?<![A-Za-z\\d])${word.replace(/[^\w\s]/g, '\\$&')}(?![A-Za-z\\d])`, 'g');
}

/** The longest first, so that one inside another does not break it up. */
function collectSecrets(context: Context): string[] {
  const secrets = new Set<string>();
  for (const { rendering } of context.renderings()) {
    const { text, map } = rendering;
    for (const { start, end, sensitive } of map.pieces) {
      if (sensitive) addOutput(text.slice(start, end), secrets);
    }
  }
  const seen = new Set<Value>();
  for (const { state } of context.load.visits)
    addUnderSecretKeys(state.values, false, secrets, seen);
  secrets.delete('');
  return [...secrets].sort((a, b) => b.length - a.length);
}

/** Output becomes YAML, and a message may quote any scalar of it, or one term of a selector. */
function addOutput(output: string, secrets: Set<string>): void {
  for (const line of output.split('\n')) {
    const scalar = line
      .replace(/^\s*(- +)*([\w.-]+: +)?/, '')
      .trim()
      .replace(/^(["'])(.*)\1$/, '$2');
    if (/^(true|false|null|[\w.-]+:|[|>][-+]?)$/.test(scalar)) continue;
    for (const text of [scalar, ...scalar.split(/[,/=]/)]) secrets.add(text.trim());
  }
}

function addUnderSecretKeys(
  value: Value,
  isSecret: boolean,
  secrets: Set<string>,
  seen: Set<Value>,
): void {
  if (typeof value === 'string' || typeof value === 'bigint') {
    const text = String(value);
    if (isSecret && text.length >= distinctiveLength) secrets.add(text);
  } else if ((value instanceof Map || Array.isArray(value)) && (isSecret || !seen.has(value))) {
    seen.add(value);
    for (const [key, item] of value.entries()) {
      addUnderSecretKeys(
        item,
        isSecret || (typeof key === 'string' && isSecretKey(key)),
        secrets,
        seen,
      );
    }
  }
}
