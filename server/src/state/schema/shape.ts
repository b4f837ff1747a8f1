// The vocabulary of the key table: what may stand at a place in a state file.

export type Shape =
  | ScalarShape
  | { readonly kind: 'any' }
  | { readonly kind: 'list'; readonly item: Shape }
  /** The user chooses the keys, as with labels and environments. */
  | { readonly kind: 'map'; readonly value: Shape }
  | RecordShape
  /** At most one option each for a scalar, a list and a map. */
  | { readonly kind: 'either'; readonly options: readonly Shape[] };

interface ScalarShape {
  readonly kind: 'string' | 'bool' | 'int' | 'float';
  /** The values that mean something. helmfile parses any other string too. */
  readonly values?: readonly string[];
}

/** A map whose keys helmfile fixes. */
export interface RecordShape {
  readonly kind: 'record';
  readonly name: RecordName;
  /** How a sentence names it: "a release". */
  readonly label: string;
  readonly keys: ReadonlyMap<string, Key>;
  readonly removed: ReadonlyMap<string, RemovedKey>;
}

type RecordName =
  | 'state'
  | 'helmDefaults'
  | 'release'
  | 'repository'
  | 'environment'
  | 'subHelmfile'
  | 'hook'
  | 'setEntry'
  | 'inherit'
  | 'dependency'
  | 'trackResource'
  | 'llm'
  | 'missingFileHandlerConfig';

export interface Key {
  readonly shape: Shape;
  /** One sentence of Markdown. */
  readonly description: string;
  readonly default?: string | number | boolean;
  /** The first helmfile version that has it. */
  readonly since?: string;
  /** The narrower shape that it had before a version. */
  readonly formerly?: { readonly until: string; readonly shape: Shape };
  /** Accepted, but internal or without effect, so not worth suggesting. */
  readonly hidden?: boolean;
}

export interface RemovedKey {
  /** The first helmfile version that refuses it, as far as is known. */
  readonly removedIn: string;
  /** What to do now, as one sentence. */
  readonly advice: string;
  /** The path of the key that takes its value, from the map that held it. */
  readonly replacement?: readonly string[];
}

export const string: Shape = { kind: 'string' };
export const bool: Shape = { kind: 'bool' };
export const int: Shape = { kind: 'int' };
export const float: Shape = { kind: 'float' };
export const any: Shape = { kind: 'any' };

export const listOf = (item: Shape): Shape => ({ kind: 'list', item });
export const mapOf = (value: Shape): Shape => ({ kind: 'map', value });
export const either = (...options: Shape[]): Shape => ({ kind: 'either', options });
export const oneOf = (...values: string[]): Shape => ({ kind: 'string', values });

export const strings = listOf(string);

/** helmfile parses anything here, and objects to other items only when it reads them. */
export const pathsOrMaps = listOf(any);

export function key(
  shape: Shape,
  description: string,
  details?: Omit<Key, 'shape' | 'description'>,
): Key {
  return { shape, description, ...details };
}

export function record(
  name: RecordName,
  label: string,
  keys: Record<string, Key>,
  removed: Record<string, RemovedKey> = {},
): RecordShape {
  return {
    kind: 'record',
    name,
    label,
    keys: new Map(Object.entries(keys)),
    removed: new Map(Object.entries(removed)),
  };
}

/** A shape in words, with its article: "a list of strings". */
export function describeShape(shape: Shape): string {
  switch (shape.kind) {
    case 'string':
      return 'a string';
    case 'bool':
      return 'true or false';
    case 'int':
      return 'a whole number';
    case 'float':
      return 'a number';
    case 'any':
      return 'any value';
    case 'list':
      if (shape === pathsOrMaps) return 'a list of paths or maps';
      if (shape.item.kind === 'record') return 'a list of maps';
      return shape.item.kind === 'string' ? 'a list of strings' : 'a list';
    case 'map':
      return shape.value.kind === 'string' ? 'a map of strings' : 'a map';
    case 'record':
      return 'a map';
    case 'either':
      return shape.options.map(describeShape).join(' or ');
  }
}
