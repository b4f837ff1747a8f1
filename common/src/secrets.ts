// What counts as a secret, going by the keys on the way to a value. Hovers, messages, previews and
// the output of runs all ask here, so that none shows what another hides.
import { cached } from './collections';

/** What stands in place of a value that must not be shown. */
export const maskText = '********';

/**
 * How to treat the values at and below a key. A `reference` points at a secret or a label without
 * holding one, so even its `key` may be shown.
 */
export type Secrecy = 'ordinary' | 'secret' | 'reference';

/** Whether a value must be masked because of the keys on the way to it. Numbers are list indexes. */
export function isSecretPath(path: readonly (string | number)[]): boolean {
  return path.reduce<Secrecy>(secrecyBelow, 'ordinary') === 'secret';
}

/** One step of `isSecretPath`, for code that walks a tree of values. Start with `ordinary`. */
export function secrecyBelow(parent: Secrecy, key: string | number): Secrecy {
  if (typeof key === 'number') return parent;
  // `tls: {key: …}` is a private key, while the `key` of a toleration or a `secretKeyRef` is a name.
  if (/^keys?$/i.test(key)) return parent === 'reference' ? parent : 'secret';
  const own = secrecyOfName(key);
  if (own === 'secret' || parent !== 'secret') return own === 'ordinary' ? parent : own;
  // Below a secret key, the keys may be anything, such as users' names. Few are known to be harmless.
  return harmlessBelowSecret.test(key) ? 'reference' : 'secret';
}

/** Whether a key's name, with nothing known of the keys above it, suggests a secret. */
export function isSecretKey(key: string): boolean {
  return secrecyOfName(key) === 'secret';
}

/** Whether the name of an OS variable suggests a secret. `PWD` is the shell's working folder. */
export function isSecretVariable(name: string): boolean {
  return name !== 'PWD' && isSecretPath([name]);
}

/**
 * Whether a secret can be masked wherever it stands, without blotting out ordinary text. A value
 * that is `named`, by a secret-looking key or variable, needs less to qualify than one that only
 * stands among secrets, as the user name and the port in a Secret do.
 */
export function isDistinctive(text: string, named: boolean): boolean {
  if (text.length < 4 || /^(true|false|null|none|<nil>)$/i.test(text)) return false;
  if (named) return true;
  if (commonWord.test(text) || /^v?\d+(\.\d+){1,3}$|^\d{1,4}([a-z]|[KMG]i|ms)$/.test(text))
    return false;
  return text.length >= 6 || (/\d/.test(text) && /\D/.test(text));
}

/** Whether a variable says where and what to deploy, or describes the machine. */
export function isHarmlessVariable(name: string): boolean {
  return harmlessVariable.test(name) && !isSecretVariable(name);
}

const harmlessVariable =
  /(^|_)(ENV|ENVIRONMENT|STAGE|NAMESPACE|NS|CONTEXT|CLUSTER|REGION|ZONE|DOMAIN|TAG|VERSION|BRANCH|COMMIT|SHA|HOME|DIR|PATH|FILE|LEVEL)$|^(USER|USERNAME|LOGNAME|HOSTNAME|PWD|SHELL|LANG|TMPDIR|KUBECONFIG)$/i;

const commonWord = new RegExp(
  `^(${[
    'default|enabled|disabled?|required?|optional|always|latest|stable|standard|internal|external',
    'production|staging|development|testing|preview|sandbox|public|private|primary|master|warning',
    'localhost|cluster|service|server|client|release|version|secret|opaque|config|database|system',
    'postgres|postgresql|mariadb|mongodb|administrator|username|password|deployed|failed|pending',
  ].join('|')})$`,
  'i',
);

const secretWord =
  /^(pass|pwd|pw|pat|auth|dsn|salt|creds?|bearer|jwt|cookie|authorization)s?$|passw(or)?d|passphrase|secret|token|credential|apikey|privatekey|accesskey/;

const harmlessBelowSecret = /^(enabled|create|existingSecret)$|[sS]ecret(Name|KeyRef|Ref)$/;

/** Kubernetes' own fields that look secret, or that hold a `key`, and are only names or switches. */
const references = new Set([
  'automountServiceAccountToken',
  'existingSecret',
  'imagePullSecrets',
  'matchExpressions',
  'matchFields',
  'pullSecrets',
  'serviceAccountToken',
  'tolerations',
  'topologyKey',
]);

/** A last word which says that the value is where a secret is, or whether there is one. */
const pointingWord = /^(name|file|path|dir|sock|enabled)$/;

/** Every key that a template reads is asked about, and the same few come again and again. */
const known = new Map<string, Secrecy>();
const mostKnown = 5000;

function secrecyOfName(key: string): Secrecy {
  if (known.size >= mostKnown) known.clear();
  return cached(known, key, () => judge(key));
}

function judge(key: string): Secrecy {
  // `secretKeyRef` is Kubernetes' way to point at a secret. A chart's `passwordRef` may hold one.
  const isRef = /[a-z]Refs?$/.test(key) && !/(passw(or)?d|token)Ref$/i.test(key);
  if (isRef || references.has(key)) return 'reference';
  const words = key
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean);
  const last = words.at(-1) ?? '';
  if (pointingWord.test(last) || references.has(key.split('.').at(-1) ?? '')) return 'ordinary';
  const isSecret =
    words.some((word) => secretWord.test(word)) ||
    (/^keys?$/.test(last) && words.length > 1 && words[0] !== 'topology') ||
    words.join('').endsWith('connectionstring');
  return isSecret ? 'secret' : 'ordinary';
}

/** Matches a reference, such as `ref+vault://…`, that helmfile replaces by a secret. */
export const secretReference = /ref\+[a-z\d]+:\/\//;
