// Masks secrets in messages. A message quotes names and paths, which a template may have made from
// a secret. Every message passes through here, so that no rule has to remember that.
import { maskText, secrecyBelow, type Secrecy } from '../../../common/src/secrets';
import { entriesOf } from '../charts';
import { fileReferencesIn, isContainer, isSecretEntry, sensitiveOutputs } from '../state';
import { formatValue, Int64, type Value } from '../template';
import type { RuleContext } from './core/context';

/** A shorter secret is masked only as a whole word, or it would garble the words around it. */
const distinctiveLength = 6;

/** Masks the load's secrets in a text, except those that stand in `visible` for all to read. */
export type Redact = (text: string, visible: () => string) => string;

export function redactorFor(context: RuleContext): Redact {
  let secrets: string[] | undefined;
  return (text, visible) => {
    secrets ??= collectSecrets(context);
    return secrets.reduce(
      (rest, secret) =>
        rest.includes(secret) && !wordPattern(secret).test(visible()) ? mask(rest, secret) : rest,
      text,
    );
  };
}

/** A chart's own message may quote any of the release's values. */
export function maskSecretValues(text: string, values: Value): string {
  const secrets = new Set<string>();
  const collect = (container: Value, secrecy: Secrecy): void => {
    if (!isContainer(container)) return;
    for (const [step, value] of entriesOf(container)) {
      const own = isSecretEntry(container, step) ? 'secret' : secrecyBelow(secrecy, step);
      const isText =
        typeof value === 'string' || typeof value === 'number' || value instanceof Int64;
      if (own === 'secret' && isText) secrets.add(formatValue(value));
      collect(value, own);
    }
  };
  collect(values, 'ordinary');
  // The chart may have quoted or encoded it, and need not have put quotes around it.
  return [...secrets]
    .flatMap((secret) => [
      secret,
      JSON.stringify(secret).slice(1, -1),
      Buffer.from(secret).toString('base64'),
    ])
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .reduce(
      (rest, secret) =>
        secret.length < distinctiveLength
          ? rest.replace(wordPattern(secret), maskText)
          : mask(rest, secret),
      text,
    );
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

function wordPattern(word: string): RegExp {
  return new RegExp(`(?<![A-Za-z\\d])${word.replace(/[^\w\s]/g, '\\$&')}(?![A-Za-z\\d])`, 'g');
}

/**
 * The secrets of a load. The longest come first, so that masking one inside another does not break
 * the longer one up.
 */
function collectSecrets(context: RuleContext): string[] {
  const secrets = new Set<string>();
  const outputs = [
    ...[...context.renderings()].flatMap(({ rendering }) => sensitiveOutputs(rendering)),
    ...context.deployed.flatMap(({ release }) => context.notesOf(release)?.secrets ?? []),
  ];
  for (const output of new Set(outputs)) addOutput(output, secrets);
  const seen = new Set<Value>();
  for (const { state } of context.load.visits)
    addUnderSecretKeys(state.values, 'ordinary', secrets, seen);
  secrets.delete('');
  return [...secrets].sort((a, b) => b.length - a.length);
}

/**
 * Adds the secrets in the output of an action. The output becomes YAML, and a message may quote any
 * scalar of it, or one term of a selector.
 */
function addOutput(output: string, secrets: Set<string>): void {
  for (const line of output.split('\n')) {
    const scalar = line
      .replace(/^\s*(- +)*([\w.-]+: +)?/, '')
      .trim()
      .replace(/^(["'])(.*)\1$/, '$2');
    if (/^(true|false|null|[\w.-]+:|[|>][-+]?)$/.test(scalar)) continue;
    if (isAddress(scalar)) continue;
    for (const text of [scalar, ...scalar.split(/[,/=]/)]) secrets.add(text.trim());
  }
}

function addUnderSecretKeys(
  value: Value,
  secrecy: Secrecy,
  secrets: Set<string>,
  seen: Set<Value>,
): void {
  if (typeof value === 'string' || typeof value === 'bigint') {
    const text = String(value);
    if (secrecy === 'secret' && text.length >= distinctiveLength && !isAddress(text))
      secrets.add(text);
  } else if (value instanceof Map || Array.isArray(value)) {
    // States share most of their values, so an ordinary map is walked only once.
    if (secrecy === 'ordinary' && seen.has(value)) return;
    if (secrecy === 'ordinary') seen.add(value);
    for (const [key, item] of value.entries()) {
      addUnderSecretKeys(item, secrecyBelow(secrecy, key), secrets, seen);
    }
  }
}

/** A reference to a file holds no secret, under whatever key it stands. */
function isAddress(text: string): boolean {
  return fileReferencesIn(text)[0]?.text === text;
}
