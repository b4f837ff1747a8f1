// Sprig's functions over lists.
import { spend } from '../budget';
import { checkLimit, TemplateError } from '../faults';
import { Unknown } from '../unknown';
import {
  deepEqual,
  describeType,
  listLike,
  nilList,
  truth,
  typedList,
  unknownWithin,
  type Value,
} from '../values';
import { computes, inspects, known, rearranges, withMustForms, type Functions } from './definition';
import { toInteger } from './numbers';

const list = inspects('items:any... -> list', 'Makes a list.', (items) => items);
const append = inspects(
  'list:any item:any -> list',
  'Gives a new list with an item added at the end.',
  (items, item) => sized(itemsOf(items).concat([item])),
);

export const listFunctions: Functions = {
  list,
  tuple: list,
  concat: rearranges('lists:any... -> list', 'Joins lists into one.', (lists) => {
    const all = lists.map(itemsOf);
    const length = all.reduce((sum, items) => sum + items.length, 0);
    checkLimit('list', length);
    return all.some((items) => items.length > 0) ? ([] as Value[]).concat(...all) : nilList();
  }),
  ...withMustForms({
    append,
    push: append,
    prepend: inspects(
      'list:any item:any -> list',
      'Gives a new list with an item added at the start.',
      (items, item) => sized([item].concat(itemsOf(items))),
    ),
    first: inspects(
      'list:any -> any',
      'Gives the first item, or nil.',
      (items) => itemsOf(items)[0] ?? null,
    ),
    last: inspects(
      'list:any -> any',
      'Gives the last item, or nil.',
      (items) => itemsOf(items).at(-1) ?? null,
    ),
    rest: inspects('list:any -> list', 'Gives all items but the first.', (items) =>
      part(itemsOf(items), 1),
    ),
    initial: inspects('list:any -> list', 'Gives all items but the last.', (items) =>
      part(itemsOf(items), 0, -1),
    ),
    reverse: inspects('list:any -> list', 'Gives the items in reverse order.', (items) =>
      sized(itemsOf(items).toReversed()),
    ),
    slice: inspects(
      'list:any bounds:any... -> list',
      'Gives the items from one position up to another. It does not take strings.',
      slice,
    ),
    chunk: inspects('size:int list:any -> list', 'Cuts a list into lists of a size.', chunk),
    compact: computes('list:any -> list', 'Leaves out the empty items.', (items) =>
      itemsOf(items).filter((item) => truth(item) === true),
    ),
    uniq: computes('list:any -> list', 'Leaves out repeated items.', (items) => {
      spend(itemsOf(items).length * 2);
      const [scalars, others] = [new Set<Value>(), [] as Value[]];
      return itemsOf(items).filter((item) => {
        if (typeof item !== 'object')
          return Number.isNaN(item) || (!scalars.has(item) && scalars.add(item));
        return !contains(others, item) && others.push(item);
      });
    }),
    without: computes(
      'list:any unwanted:any... -> list',
      'Leaves out these items.',
      (items, unwanted) => itemsOf(items).filter((item) => !contains(unwanted, item)),
    ),
    has: inspects(
      'item:any list:any -> bool',
      'Tells whether a list has an item of the same type and content.',
      (item, items) => {
        if (items === null) return false;
        const all = itemsOf(items);
        if (all.length === 0) return false;
        return unknownWithin(item) ?? (contains(all, item) || (unknownWithin(all) ?? false));
      },
    ),
  }),
};

function itemsOf(value: Value): Value[] {
  if (Array.isArray(value)) return value;
  throw new TemplateError(`it needs a list, but got ${describeType(known(value))}`);
}

function sized(items: Value[]): Value[] {
  checkLimit('list', items.length);
  spend(items.length / 32);
  return items;
}

function contains(items: Value[], wanted: Value): boolean {
  spend(items.length / 8);
  return items.some((item) => !(item instanceof Unknown) && deepEqual(item, wanted));
}

function part(items: Value[], start: number, end?: number): Value[] {
  return items.length === 0 ? nilList() : sized(items.slice(start, end));
}

function slice(value: Value, bounds: Value[]): Value {
  const items = itemsOf(value);
  if (items.length === 0) return null;
  const [start = 0, end = items.length] = bounds.map((bound) => Number(toInteger(known(bound))));
  if (start < 0 || end < start || end > items.length)
    throw new TemplateError('the positions lie outside the list');
  return listLike(items, sized(items.slice(start, end)));
}

function chunk(size: number, value: Value): Value {
  const items = itemsOf(value);
  spend(items.length);
  // Sprig's arithmetic happens to work for a negative size on a single item.
  if (size < -1 && items.length === 1) return chunk(1, items);
  const length = Math.floor((items.length - 1) / size) + 1;
  if (size === 0 || length < 0 || (size < 0 && length > 0))
    throw new TemplateError('the size must be positive');
  const chunks = Array.from({ length }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
  return typedList('[][]interface {}', chunks);
}
