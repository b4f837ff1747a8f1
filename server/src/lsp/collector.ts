import { getHeapStatistics, setFlagsFromString } from 'node:v8';

/** In bytes: more than 1,000 releases ever take. */
const largeHeap = 140 * 2 ** 20;

let isEager = false;

/**
 * Each keystroke leaves a whole load behind. Collecting it sooner halves the memory that a server
 * holds all day. On a large heap that costs too much time, so V8 gets its own pace back.
 */
export function tuneCollector(): void {
  const wanted = getHeapStatistics().used_heap_size < largeHeap;
  if (wanted === isEager) return;
  isEager = wanted;
  setFlagsFromString(`--heap-growing-percent=${isEager ? 20 : 0}`);
  setFlagsFromString(`--semi-space-growth-factor=${isEager ? 1 : 2}`);
}
