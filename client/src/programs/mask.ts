// Hides secrets in text that a program printed, before the text is shown.
import { isSecretPath, isSecretVariable } from '../../../common/src/secrets';
import type { Command } from './command';

export type Mask = (text: string) => string;

const hidden = '***';

/** Shorter values would blot out ordinary words and numbers. */
const shortestSecret = 4;
const shortestSetValue = 8;

const setFlag = '--(?:state-values-)?set(?:-string|-json|-literal)?';
const quotedOrWord = String.raw`(?:"[^"\n]*"|'[^'\n]*'|[^\s"'])+`;
const assignments = new RegExp(
  String.raw`(${setFlag}[= ]+["']?[^\s=]{1,256}=)${quotedOrWord}`,
  'g',
);
const quotedAssignments = new RegExp(String.raw`(${setFlag}[= ]+(["'])[^\s=]{1,256}=).*?\2`, 'g');
const credentialFlags = new RegExp(`(--(?:password|kube-token)[= ]+)${quotedOrWord}`, 'g');
const urlPasswords = /(:\/\/[^\s/:@]{0,256}:)[^\s/]{1,1024}@/g;
const secretFields = /((?:password|passwd|token|api_?key)"?(?:=|: ?"))[^\s",&]+/gi;
const secretLines = /^([ \t]{0,64}[\w.-]{0,64}(?:password|passwd|token|api_?key): +)\S.*$/gim;

/**
 * Hides the values of secret-looking variables, of `--set` arguments and of `known`, wherever they
 * stand, and whatever has the shape of a credential. Give it whole lines.
 */
export function createMask(
  { env, args }: Pick<Command, 'env' | 'args'>,
  known: readonly string[] = [],
): Mask {
  const variables = Object.entries(env).filter(([name]) => isSecretVariable(name));
  const literals = literalPattern([
    ...known,
    ...variables.map(([, value]) => value),
    ...secretsIn(args),
  ]);
  return (text) =>
    (literals ? text.replace(literals, hidden) : text)
      .replace(quotedAssignments, `$1${hidden}$2`)
      .replace(assignments, `$1${hidden}`)
      .replace(credentialFlags, `$1${hidden}`)
      .replace(urlPasswords, `$1${hidden}@`)
      .replace(secretFields, `$1${hidden}`)
      .replace(secretLines, `$1${hidden}`);
}

/** Values under a secret-looking key, and those of Helm's `--set` that are long enough to be one. */
function secretsIn(args: string[]): string[] {
  const words = args.flatMap((argument) => argument.split(' '));
  return words.flatMap((word, index) => {
    const isSet = /^--set(-\w+)?=/.test(word) || /(^|=)--set(-\w+)?$/.test(words[index - 1] ?? '');
    return word.split(',').flatMap((item) => {
      const [, key = '', value = ''] = /^(?:--[\w-]+=)?([^=]+)=(.*)$/s.exec(item) ?? [];
      return isSecretPath(key.split(/[.[\]]+/)) || (isSet && value.length >= shortestSetValue)
        ? [value]
        : [];
    });
  });
}

/** Output is masked line by line, so each line of a value counts as a secret of its own. */
function literalPattern(secrets: string[]): RegExp | undefined {
  const forms = secrets
    .flatMap((secret) => secret.split(/\r?\n/))
    .map((line) => line.trim())
    .filter((line) => line.length >= shortestSecret && !/^(true|false)$/i.test(line))
    .flatMap((line) => [
      line,
      JSON.stringify(line).slice(1, -1),
      Buffer.from(line).toString('base64'),
    ]);
  if (forms.length === 0) return undefined;
  const longestFirst = [...new Set(forms)].sort((a, b) => b.length - a.length);
  return new RegExp(
    longestFirst.map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|'),
    'g',
  );
}
