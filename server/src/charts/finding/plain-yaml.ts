// Reads the files that Helm keeps about charts, in which every scalar is meant as text.
import type { Value } from '../../template';
import { readYaml, valueOf } from '../model/yaml';

export function plainValueIn(text: string): Value {
  // An index can be JSON of many megabytes, for which Node's own parser is by far the quickest.
  if (text.startsWith('{')) {
    try {
      return JSON.parse(text, (_key, value: unknown) =>
        value?.constructor === Object ? new Map(Object.entries(value)) : value,
      ) as Value;
    } catch {
      // YAML can start with a brace too.
    }
  }
  const [document] = readYaml(text).documents;
  return document ? valueOf(document, (scalar) => scalar.text) : null;
}
