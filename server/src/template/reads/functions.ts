// What each function does with shapes. One that is not named here takes its arguments whole.
import type { Span } from '../../text/spans';
import { Call, type TemplateRunner } from '../context/call';
import { RenderContext } from '../context/render-context';
import type { TemplateFunction } from '../functions/definition';
import { formatValue } from '../go/format';
import { closedHost } from '../host';
import { invoke } from '../interpreter/invoke';
import { Unknown } from '../unknown';
import { unknownWithin, type Value } from '../values';
import { stepsOf, type Reads } from './reads';
import {
  anyKey,
  anything,
  combinations,
  constant,
  constantsOf,
  Derived,
  Dictionary,
  List,
  mostAlternatives,
  unionOf,
  type Shapes,
} from './shapes';

export interface ShapeCall {
  readonly name: string;
  readonly site: Span;
  readonly reads: Reads;
  /** For what is stored where we lose sight of it, and may be read in any way from there. */
  readonly escape: (shapes: Shapes) => void;
}

type Effect = (args: readonly Shapes[], call: ShapeCall) => Shapes;

const none: Shapes = [];

const asks: Effect = (args, { reads }) => (reads.test(args.flat()), anything);
const picksOne: Effect = (args, { reads }) => (reads.test(args.flat()), unionOf(args));
const itemsOf: Effect = (lists, { reads, site }) => reads.step(unionOf(lists), anyKey, site);
const listOf = (...items: Shapes[]): Shapes => [new List(items, false)];
const someItems: Effect = ([list = none], call) => listOf(itemsOf([list], call));
const adds: Effect = ([list = none, item = none], call) => listOf(itemsOf([list], call), item);
const copies: Effect = ([map = none]) => [new Dictionary([], map)];
const list: Effect = (items) => [new List(items, true)];

const follows: Effect = ([start = none, ...keys], { reads, site }) =>
  keys.reduce((shapes, key) => reads.field(shapes, key, site), start);

const merges: Effect = ([target = none, ...sources], { reads, escape }) => {
  if (!reads.change(target, sources.flat())) escape(sources.flat());
  // The target may be nil, in which case the merge makes a map of its own.
  return target.some((shape) => shape instanceof Dictionary)
    ? target
    : [...target, new Dictionary([], sources.flat())];
};

const prints: Effect = (args, { name, reads, site }) => {
  const texts = args
    .map((shapes) => constantsOf(shapes))
    .map((all) => (all?.length === 1 ? formatValue(all[0] ?? null) : ''));
  const pieces = name === 'printf' ? texts[0]?.split(/%[^a-z]*[a-z]/i) : texts;
  return reads.takeWhole(args.flat(), site, pieces);
};

const effects: Record<string, Effect> = {
  ...alike(asks, 'empty not all any kindIs kindOf typeIs typeIsLike typeOf'),
  ...alike(picksOne, 'and or default coalesce'),
  ...alike(someItems, 'rest initial reverse slice values'),
  ...alike(adds, 'append push prepend'),
  ...alike(copies, 'deepCopy omit'),
  ...alike(follows, 'index get'),
  ...alike(list, 'list tuple'),
  ...alike(merges, 'merge mergeOverwrite'),
  ...alike(prints, 'print printf'),
  first: ([items = none], call) => follows([items, constant(0n)], call),
  last: ([items = none], call) => follows([items, constant(-1n)], call),
  ternary: ([yes = none, no = none]) => unionOf([yes, no]),
  required: ([, value = none]) => value,
  hasKey: (args, call) => (follows(args, call), anything),
  len: (args, call) => (itemsOf(args, call), anything),
  keys: (maps, { reads, site }) => listOf(reads.keysOf(unionOf(maps), site)),
  concat: (lists, call) => listOf(itemsOf(lists, call)),
  compact: (args, call) => listOf(picksOne([itemsOf(args, call)], call)),
  pluck: ([key = none, ...maps], call) => listOf(follows([unionOf(maps), key], call)),
  dig: (args, call) =>
    unionOf([follows([...args.slice(-1), ...args.slice(0, -2)], call), args.at(-2) ?? none]),
  pick: ([map = none, ...keys], { reads, site }) => [
    new Dictionary(keys.flatMap(stepsOf).map((step) => [step, reads.step(map, step, site)])),
  ],
  dict(pairs, { reads }) {
    const map = new Dictionary();
    const keys = pairs.filter((_, index) => index % 2 === 0);
    for (const [index, key] of keys.entries())
      reads.change([map], pairs[2 * index + 1] ?? none, key);
    map.isExact = keys.every((key) => key.length === 1) && !map.fields.has(anyKey);
    return [map];
  },
  set([map = none, key = none, value = none], { reads, escape }) {
    if (!reads.change(map, value, key)) escape(value);
    return map;
  },
  unset: ([map = none], { reads }) => (reads.change(map, none), map),
};

function alike(effect: Effect, names: string): Record<string, Effect> {
  return Object.fromEntries(names.split(' ').map((name) => [name, effect]));
}

/** `include` and `tpl` are the caller's to handle. */
export function resultOf(
  args: readonly Shapes[],
  call: ShapeCall,
  definition?: TemplateFunction,
): Shapes {
  const name = call.name.replace(/^must(.)/, (_, letter: string) => letter.toLowerCase());
  const effect = Object.hasOwn(effects, name) ? effects[name] : undefined;
  return (
    (definition &&
      !['list', 'tuple', 'dict', 'lookup'].includes(name) &&
      computed(args, call, definition)) ||
    (effect?.(args, call) ?? call.reads.takeWhole(args.flat(), call.site))
  );
}

const noRunner: TemplateRunner = {
  include: (_name, _data, _span, call) => new Unknown('nothing is run', call),
  expand: (_text, _data, call) => new Unknown('nothing is run', call),
};

/** Calls the real function on constants, so that a key such as `printf "%sPort" "web"` is known. */
function computed(
  args: readonly Shapes[],
  { name, site }: ShapeCall,
  definition: TemplateFunction,
) {
  const ways = combinations(args);
  if (!ways) return undefined;
  const context = new RenderContext(site, null, closedHost, {});
  const results = ways.map((values) =>
    invoke(new Call(context, noRunner, name, site, [], values), definition),
  );
  return unionOf(results.map((value) => shapesOf(value) ?? [new Derived(args.flat())]));
}

function shapesOf(value: Value): Shapes | undefined {
  if (unknownWithin(value)) return undefined;
  if (value instanceof Map) {
    const map = new Dictionary([...value].map(([key, item]) => [key, shapesOf(item) ?? anything]));
    map.isExact = true;
    return [map];
  }
  if (!Array.isArray(value)) return constant(value);
  if (value.length > mostAlternatives) return undefined;
  return [
    new List(
      value.map((item) => shapesOf(item) ?? anything),
      true,
    ),
  ];
}
