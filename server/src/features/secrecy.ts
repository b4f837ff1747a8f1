// No feature shows a value that came from an OS variable or sits under a secret-looking key.
// The loader marks what is made from either; this file adds what only the place of a value tells.
import { isSecretKey, isSecretPath, maskText } from '../../../common/src/secrets';
import { isSensitive, type Effective } from '../state';
import { childOf, lastNodeBefore, pathOf, type Syntax } from '../syntax';

/** Whether what an action prints at this offset lands under a secret-looking key or `name`. */
export function isSecretPlace({ parts }: Syntax, offset: number): boolean {
  const node = lastNodeBefore(parts, offset);
  if (!node) return false;
  const name = node.step === 'value' ? childOf(node.parent, 'name')?.value?.text : undefined;
  return isSecretPath([...pathOf(node), name ?? '']);
}

/** `key` is that of a label. */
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
