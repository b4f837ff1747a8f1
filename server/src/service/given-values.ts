import type { StateFile } from '../protocol';
import { replacePlaceholders, toJson, unknownWithin, type ValueMap } from '../template';

/** What a `helmfiles` entry hands to its file, in a form that `--state-values-file` reads back. */
export function givenValuesOf(values: ValueMap): StateFile['givenValues'] {
  if (unknownWithin(values)) return { json: '{}', hasUnknown: true };
  try {
    const json = toJson(values);
    return { json, hasUnknown: replacePlaceholders(json) !== json };
  } catch {
    // JSON cannot spell everything that YAML can, such as `.inf`.
    return { json: '{}', hasUnknown: true };
  }
}
