// Finds what the key table allows at a place in a state file.
import type { Key, RecordShape, Shape } from './shape';
import { stateShape } from './state-keys';

/** Keys and list indexes from the top of a state file: `['releases', 0, 'hooks']`. */
export type KeyPath = readonly (string | number)[];

/** What may stand at `path`. Undefined where helmfile allows nothing. */
export function shapeAt(path: KeyPath): Shape | undefined {
  let shape: Shape | undefined = stateShape;
  for (const step of path) shape = shape && shapeBelow(shape, step);
  return shape;
}

/** The fixed keys of the map at `path`. Undefined where the user chooses the keys. */
export function recordAt(path: KeyPath): RecordShape | undefined {
  const shape = shapeAt(path);
  return shape && optionsOf(shape).find((option) => option.kind === 'record');
}

/** The table's entry for the key that ends `path`. */
export function keyAt(path: KeyPath): Key | undefined {
  const name = path.at(-1);
  return typeof name === 'string' ? recordAt(path.slice(0, -1))?.keys.get(name) : undefined;
}

export function optionsOf(shape: Shape): readonly Shape[] {
  return shape.kind === 'either' ? shape.options : [shape];
}

function shapeBelow(shape: Shape, step: string | number): Shape | undefined {
  for (const option of optionsOf(shape)) {
    if (option.kind === 'any') return option;
    if (typeof step === 'number') {
      if (option.kind === 'list') return option.item;
    } else if (option.kind === 'map') return option.value;
    else if (option.kind === 'record') return option.keys.get(step)?.shape;
  }
  return undefined;
}
