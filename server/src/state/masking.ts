/** What stands in place of a value that must not be shown. */
export const maskText = '********';

const secretWord =
  /^(pass|pwd|pw|pat|auth|dsn|salt|creds?|bearer|jwt|cookie|authorization)$|passw(or)?d|passphrase|secret|token|credential|apikey|privatekey|accesskey/;

/** Every key that a template reads is asked about, and the same few come again and again. */
const verdicts = new Map<string, boolean>();
const mostVerdicts = 5000;

/** Whether a key's name suggests that what sits under it, at any depth, is a secret. */
export function isSecretKey(key: string): boolean {
  let verdict = verdicts.get(key);
  if (verdict === undefined) {
    if (verdicts.size >= mostVerdicts) verdicts.clear();
    verdicts.set(key, (verdict = looksSecret(key)));
  }
  return verdict;
}

function looksSecret(key: string): boolean {
  const words = key
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean);
  if (words.some((word) => secretWord.test(word))) return true;
  // `apiKey` and `tls.key` are secrets; a bare `key` and `topologyKey` name something.
  const last = words.at(-1);
  const isKey = (last === 'key' || last === 'keys') && words.length > 1 && words[0] !== 'topology';
  return isKey || words.join('').endsWith('connectionstring');
}

/** Whether a value must be masked because of any key on the way to it. */
export function isSecretPath(path: readonly (string | number)[]): boolean {
  return path.some((step) => typeof step === 'string' && isSecretKey(step));
}
