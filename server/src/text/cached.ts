// Looks a value up in a cache, and works it out the first time.

/** The value of a key in a `Map` or a `WeakMap`. If there is none yet, it is made and kept. */
export function cached<Key, Value>(
  cache: Pick<Map<Key, Value>, 'get' | 'has'> & { set(key: Key, value: Value): unknown },
  key: Key,
  make: () => NoInfer<Value>,
): Value {
  let value = cache.get(key);
  if (value === undefined && !cache.has(key)) cache.set(key, (value = make()));
  return value as Value;
}
