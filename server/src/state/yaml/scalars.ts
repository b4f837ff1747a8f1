import { resolveScalar } from '../../template';
import type { YamlScalar } from './nodes';

type Typed = Pick<YamlScalar, 'type' | 'value'>;

/** What go-yaml v3 makes of an unquoted scalar. */
export function resolvePlain(text: string): Typed {
  const value = resolveScalar(text);
  if (typeof value === 'string') return { type: 'str', value };
  if (typeof value === 'bigint') return { type: 'int', value };
  if (typeof value === 'number') return { type: 'float', value };
  if (typeof value === 'boolean') return { type: 'bool', value };
  return value === null ? { type: 'null', value } : { type: 'timestamp', value: text };
}

/** What it makes of a scalar with a tag such as `!!int`. Undefined where the two do not fit. */
export function resolveTagged(text: string, tag: string): Typed | undefined {
  const name = /^tag:yaml\.org,2002:(null|bool|int|float|timestamp|binary)$/.exec(tag)?.[1];
  if (name === undefined) return { type: 'str', value: text };
  if (name === 'binary') {
    const encoded = text.replace(/[\r\n]/g, '');
    if (encoded.length % 4 !== 0 || !/^[A-Za-z\d+/]*={0,2}$/.test(encoded)) return undefined;
    return { type: 'str', value: Buffer.from(encoded, 'base64').toString() };
  }
  const typed = resolvePlain(text);
  if (name === 'float' && typed.type === 'int') return { type: name, value: Number(typed.value) };
  return typed.type === name ? typed : undefined;
}
