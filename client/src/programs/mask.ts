// Hides secrets in text that a program printed, before the text is shown: those that a command
// holds, and whatever stands where a secret would. `KnownSecrets` adds those known by their origin.
import { isDistinctive, isSecretPath, isSecretVariable } from '../../../common/src/secrets';
import type { Command } from './command';
import { hidden, SecretTexts } from './secret-texts';

export type Mask = (text: string) => string;

const shortestSetValue = 8;

const setFlag = '--(?:state-values-)?set(?:-string|-json|-literal)?';
const quotedOrWord = String.raw`(?:"[^"\n]*"|'[^'\n]*'|[^\s"'])+`;
const credential =
  'passw(?:or)?d|passphrase|token|(?:api|access|private|secret)[_-]?key|' +
  '(?:client|cookie|jwt|app|api|shared|signing|session|webhook)[_-]?secret';

const quotedAssignments = new RegExp(String.raw`(${setFlag}[= ]+(["'])[^\s=]{1,256}=).*?\2`, 'g');

/** In each of these, what follows the first group is a credential. */
const credentials = [
  new RegExp(String.raw`(${setFlag}[= ]+["']?[^\s=]{1,256}=)${quotedOrWord}`, 'g'),
  new RegExp(String.raw`(--[\w-]{0,64}(?:${credential})(?:=| +(?!-)))${quotedOrWord}`, 'gi'),
  /(:\/\/[^\s/:@]{0,256}:)[^\s/]{1,1024}(?=@)/g,
  new RegExp(
    String.raw`((?:${credential})(?:\\{0,7}")?(?:=|: ?\\{0,7}"))(?:[^\s",&\\]|\\+[^\s"\\])+`,
    'gi',
  ),
  new RegExp(String.raw`^([ \t]{0,64}[\w.-]{0,64}(?:${credential})(?:: +| += +))\S.*$`, 'gim'),
  // A chart's notes say `Admin password: …`. After an error's colon comes a sentence.
  new RegExp(String.raw`^([ \t]{0,64}(?:[\w.-]{1,64} ){1,3}(?:${credential}): +)\S+$`, 'gim'),
];

/** In each of these, an error quotes a value after the first group, wherever it came from. */
const quotedValues = [
  /(valueUnstructured\{Value:)(?!true|false).*(?=\})/g,
  /(can't iterate over )(?!true$|false$).+/gm,
  /(, offending yaml: ).+/g,
  /(cannot unmarshal !!\w+ `)[^`]*/g,
  /(Input string ).*?(?= does not match sops' data format|$)/gm,
  /(for key at \d+=.* in \[.*?\]: (?:expected .*?, got |(?!expected|<nil>))).+/g,
  /(\b(?:data|stringData):map\[)[^\]\n]+/g,
];

/** After such a line, helmfile prints whole a file of state values, or what `fromYaml` was given. */
export const fileDumpStart = /^[ \t]*Offending YAML:$|, offending yaml: .*/m;
/** Where several files failed, the next report starts with this. */
export const fileDumpEnd = /^(?:err \d+: |in \S+: )/m;
const fileDumps = new RegExp(
  `((?:${fileDumpStart.source})\n)[^]+?(?=\n${fileDumpEnd.source}|\n?$(?![^]))`,
  'gm',
);

/**
 * Hides the secrets of the command and of `known`, wherever they stand, and whatever has the shape
 * of a credential. Give it whole lines.
 */
export function createMask(
  command: Pick<Command, 'env' | 'args'>,
  known: readonly string[] = [],
): Mask {
  const texts = new SecretTexts();
  for (const secret of [...known, ...secretsOfCommand(command)])
    for (const part of maskableParts(secret, true)) texts.add(part);
  return (text) => hideByShape(texts.hide(text));
}

/** Output is masked line by line, so each line of a value counts as a secret of its own. */
export function maskableParts(secret: string, named: boolean): string[] {
  const lines = secret.trim().split(/\r?\n/);
  const parts = lines
    .map((line) => line.trim())
    .filter((line) => isDistinctive(line, named && lines.length === 1));
  return parts.length > 0 && secret !== parts[0] ? [secret, ...parts] : parts;
}

export function hideByShape(text: string): string {
  const start = hideSecretData(text)
    .replace(fileDumps, `$1${hidden}`)
    .replace(quotedAssignments, `$1${hidden}$2`)
    .replace(
      /(\bat '(\/[^'\n]*)': ').*(?=' (?:does not|is not) )/g,
      (all, head: string, path: string) => (isSecretPath(path.split('/')) ? head + hidden : all),
    );
  return [...quotedValues, ...credentials].reduce(
    (rest, pattern) => rest.replace(pattern, `$1${hidden}`),
    start,
  );
}

/** What has the shape of a credential in a text, such as a file of settings that a Secret holds. */
export function credentialsIn(text: string): string[] {
  return credentials.flatMap((pattern) =>
    [...text.matchAll(pattern)].map(([all, head = '']) =>
      all.slice(head.length).replace(/^(["'])(.*)\1$/, '$2'),
    ),
  );
}

/** A failed patch quotes the whole object as JSON, old data and new, at any depth of escaping. */
function hideSecretData(text: string): string {
  let shown = '';
  let done = 0;
  for (const match of text.matchAll(/"(?:data|stringData)(\\*)": ?\{(?=\\*")/g)) {
    if (match.index < done) continue;
    const start = match.index + match[0].length;
    shown += text.slice(done, start) + hidden;
    done = endOfMap(text, start, match[1]?.length ?? 0);
  }
  return shown + text.slice(done);
}

/** `escapes` is the number of backslashes before each quote that starts or ends a string. */
function endOfMap(text: string, start: number, escapes: number): number {
  let [inString, backslashes, depth] = [false, 0, 0];
  for (let index = start; index < text.length; index++) {
    const sign = text[index];
    if (sign === '\n' || (sign === '}' && !inString && depth-- === 0)) return index;
    if (sign === '{' && !inString) depth++;
    if (sign === '"' && backslashes % (2 * escapes + 2) === escapes) inString = !inString;
    backslashes = sign === '\\' ? backslashes + 1 : 0;
  }
  return text.length;
}

/**
 * The values of secret-looking variables and keys, and those of Helm's `--set` that are long enough
 * to be a secret.
 */
export function secretsOfCommand({ env, args }: Pick<Command, 'env' | 'args'>): string[] {
  const variables = Object.entries(env).filter(([name]) => isSecretVariable(name));
  const words = args.flatMap((argument) => argument.split(' '));
  const assigned = words.flatMap((word, index) => {
    const isSet = /^--set(-\w+)?=/.test(word) || /(^|=)--set(-\w+)?$/.test(words[index - 1] ?? '');
    return word.split(',').flatMap((item) => {
      const [, key = '', value = ''] = /^(?:--[\w-]+=)?([^=]+)=(.*)$/s.exec(item) ?? [];
      return isSecretPath(key.split(/[.[\]]+/)) || (isSet && value.length >= shortestSetValue)
        ? [value]
        : [];
    });
  });
  return [...variables.map(([, value]) => value), ...assigned];
}
