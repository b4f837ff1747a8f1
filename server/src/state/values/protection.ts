// Tells from the text of a secrets file what protects its values. Nothing is ever decrypted.
import { RE2JS, RE2JSSyntaxException } from 're2js';
import { secretReference } from '../../../../common/src/secrets';
import { unknownInText } from '../../template';
import { entryOf, type YamlNode, type YamlScalar } from '../../yaml';
import { isNull } from '../model';

export type Protection =
  /** sops encrypted it value by value. `clear` are those that sops expects encrypted, and are not. */
  | { readonly kind: 'sops'; readonly clear: readonly ClearValue[] }
  /** It names secrets that another backend of helm-secrets fetches. `clear` are its other texts. */
  | { readonly kind: 'references'; readonly clear: readonly ClearValue[] }
  /** sops encrypted it as one text, as it does where it does not know the file's ending. */
  | { readonly kind: 'sops-binary' }
  | { readonly kind: 'sops-dotenv' | 'sops-ini' }
  /** sops encrypted it, but it is no longer valid YAML, as after a conflict in a merge. */
  | { readonly kind: 'sops-damaged' }
  /** Another tool has made it unreadable, such as git-crypt. */
  | { readonly kind: 'other-tool' }
  | { readonly kind: 'none' };

export interface ClearValue {
  /** The keys on the way to it. Like sops, this leaves out the indexes of lists. */
  readonly path: readonly string[];
  readonly node: YamlScalar;
}

const otherTools =
  /\0|^(GITCRYPT|\$ANSIBLE_VAULT;|U2FsdGVkX1|age-encryption\.org|version https:\/\/git-lfs|-----BEGIN (AGE|PGP) )/;
/** What the backends that come with helm-secrets as examples look for, beside a tag such as `!vault`. */
const otherReference = /^op:\/\/|\$\{\w+[^}]*\}|^\$[A-Z_][A-Z\d_]*$/;

/** `documents` are what could be parsed of `text`, and `isBroken` says that this is not all of it. */
export function protectionOf(
  text: string,
  documents: readonly YamlNode[],
  isBroken = false,
): Protection {
  if (otherTools.test(text)) return { kind: 'other-tool' };
  if (/^sops_mac=ENC\[/m.test(text)) return { kind: 'sops-dotenv' };
  if (/^\[sops\]\r?$/m.test(text) && text.includes('ENC[')) return { kind: 'sops-ini' };
  if (isBroken && /\bmac"?: +"?ENC\[/.test(text)) return { kind: 'sops-damaged' };
  if (isBroken && secretReference.test(text)) return { kind: 'references', clear: [] };

  const metadata = documents.map((document) => entryOf(document, 'sops')?.value).find(Boolean);
  const all = documents.flatMap((document) => scalarsIn(document, []));
  const isEncrypted = ({ node }: ClearValue) => node.text.startsWith('ENC[');
  if (metadata?.kind === 'map' && (entryOf(metadata, 'mac') ?? all.some(isEncrypted))) {
    // This is how helm-secrets tells the two forms of JSON apart.
    if (!/^sops:/m.test(text) && text.includes('"data": "ENC')) return { kind: 'sops-binary' };
    const clear = all.filter((value) => value.path[0] !== 'sops' && !isEncrypted(value));
    return { kind: 'sops', clear: clear.filter(({ path }) => mustBeEncrypted(metadata, path)) };
  }

  const isReference = ({ node }: ClearValue) =>
    secretReference.test(node.text) ||
    otherReference.test(node.text) ||
    /(^|\s)![a-z][\w-]*[ \t]+$/.test(text.slice(Math.max(0, node.start - 60), node.start));
  if (!all.some(isReference)) return { kind: 'none' };
  const clear = all.filter((value) => value.node.type !== 'bool' && !isReference(value));
  return { kind: 'references', clear };
}

/** sops leaves a null and an empty text as they are. */
function scalarsIn(node: YamlNode, path: readonly string[]): ClearValue[] {
  if (node.kind === 'list') return node.items.flatMap((item) => scalarsIn(item, path));
  if (node.kind === 'map')
    return node.entries.flatMap(({ key, value }) => scalarsIn(value, [...path, key.text]));
  return isNull(node) || node.text === '' || unknownInText(node.text) ? [] : [{ path, node }];
}

/** Follows the rule for partial encryption that sops has recorded in the file. */
function mustBeEncrypted(metadata: YamlNode, path: readonly string[]): boolean {
  const setting = (name: string) => {
    const node = entryOf(metadata, name)?.value;
    return node?.kind === 'scalar' && !isNull(node) ? node.text : '';
  };
  // Under these the comments decide, and our nodes have none.
  if (setting('encrypted_comment_regex') || setting('unencrypted_comment_regex')) return false;
  const hasSuffix = (suffix: string) => path.some((key) => key.endsWith(suffix));
  if (setting('encrypted_regex')) return matches(setting('encrypted_regex'), path) === true;
  if (setting('unencrypted_regex')) return matches(setting('unencrypted_regex'), path) === false;
  if (setting('encrypted_suffix')) return hasSuffix(setting('encrypted_suffix'));
  return !hasSuffix(setting('unencrypted_suffix') || '_unencrypted');
}

/** Undefined for a pattern that cannot be read. */
function matches(pattern: string, keys: readonly string[]): boolean | undefined {
  try {
    const compiled = RE2JS.compile(pattern);
    return keys.some((key) => compiled.matcher(key).find());
  } catch (error) {
    if (error instanceof RE2JSSyntaxException) return undefined;
    throw error;
  }
}
