// helmfile's own functions over values and templates.
import { spanOf } from '../../text/spans';
import type { Call } from '../context/call';
import { TemplateError } from '../faults';
import { decodeYaml } from '../go/yaml-decode';
import { encodeYaml, type EncodedEntry, type YamlWriter } from '../go/yaml-encode';
import type { EntryOrigin } from '../host';
import { Output, type Fragment } from '../output';
import { Unknown } from '../unknown';
import { describeType, GoObject, NilMap, type Value, type ValueMap } from '../values';
import { formats, inspects, known, type Functions } from './definition';
import { deepCopy, write } from './dictionaries';

export const helmfileFunctions = {
  get: inspects(
    'path:string arguments:any... -> any',
    'Takes a dotted path, an optional default, and a map: gives the value at the path.',
    (path, args, call) => {
      if (args.length < 1 || args.length > 2)
        throw new TemplateError('it needs a path, an optional default, and a map');
      const found = follow(path, args.at(-1) ?? null, call);
      if ('value' in found) return found.value;
      const { container, key, offset } = found;

      if (args.length === 2 && (container instanceof Map || isStruct(container)))
        return args[0] ?? null;
      if (container instanceof Map)
        return call.context.missingKey(container, key, call.keySpan(0, offset, key));
      throw new TemplateError(
        `it cannot look for "${call.context.sensitivity.holds(path) ? '***' : key}" in ${describeType(container)}`,
      );
    },
  ),
  getOrNil: inspects(
    'path:string map:any -> any',
    'Gives the value at a dotted path, or nil.',
    (path, map, call) => {
      const found = follow(path, map, call);
      return 'value' in found ? found.value : null;
    },
  ),
  sprigGet: inspects(
    'map:map key:string -> any',
    'Gives a key\'s value, or "". This is Sprig\'s `get`.',
    (map, key, call) => {
      const value = call.context.read(map, known(key), call.keySpan(1, 0, key));
      return value === undefined ? '' : value;
    },
  ),
  setValueAtPath: inspects(
    'path:string value:any map:map -> map',
    'Sets the value at a dotted path, whose parents must exist, and gives the map.',
    setValueAtPath,
  ),
  required: inspects(
    'message:string value:any -> any',
    'Gives the value, or stops helmfile with the message if it is nil or "".',
    (message, value) => {
      if (value !== null && value !== '') return value;
      throw new TemplateError(message || 'A required value is empty.', { kind: 'refused' });
    },
  ),
  toYaml: formats(
    'value:any -> string',
    'Encodes a value as YAML, ending in a line break.',
    (value, call) =>
      call.context.remember(mappedYaml(value, call, call.context.options.yamlLibrary)),
  ),
  fromYaml: formats('text:string -> any', 'Decodes YAML.', (text, call) => {
    const { host, options } = call.context;
    return host.parseYaml
      ? deepCopy(decodeYaml(text, host.parseYaml, options), call)
      : call.unknown('`fromYaml` is not evaluated here');
  }),
  tpl: inspects(
    'text:string data:any -> string',
    'Renders a text as a template, with DATA as its dot.',
    (text, data, call) => {
      const fragment = call.runner.expand(text, data, call.span);
      if (fragment instanceof Unknown) return fragment;
      if (!call.context.sensitivity.holds(text)) return call.context.remember(fragment);
      const pieces = fragment.pieces.map((piece) => ({ ...piece, sensitive: true }));
      return call.context.remember({ ...fragment, pieces });
    },
  ),
  include: inspects(
    'name:string data:any -> string',
    'Renders a `define`, of this file or of a `_*.tpl` beside it, with DATA as its dot.',
    (name, data, call) => {
      const result = call.runner.include(known(name), data, call.argument(0), call.span);
      return result instanceof Unknown ? result : call.context.remember(result);
    },
  ),
} satisfies Functions;

const isStruct = (value: Value): value is GoObject =>
  value instanceof GoObject && value.kind === 'struct';

type Found = { value: Value } | { container: Value; key: string; offset: number };

function follow(path: string, root: Value, call: Call): Found {
  let [value, offset] = [root, 0];
  for (const key of known(path).split('.')) {
    if (offset >= path.length) break;
    const container: Value = known(value);

    let next: Value | undefined;
    if (container instanceof Map)
      next = call.context.read(container, key, call.keySpan(0, offset, key));
    else if (isStruct(container)) next = call.context.readField(container, key);
    if (next === undefined) return { container, key, offset };
    [value, offset] = [next, offset + key.length + 1];
  }
  return { value };
}

function setValueAtPath(path: string, value: Value, map: ValueMap, call: Call): Value {
  const keys = path.split('.');
  const last = keys.pop() ?? '';
  let parent = map;
  for (const key of keys) {
    const next = call.context.read(parent, known(key), call.argument(0));
    if (next instanceof Unknown) return map;
    if (!(next instanceof Map))
      throw new TemplateError(`"${key}" is ${next === undefined ? 'missing' : 'not a map'}`);
    parent = next;
  }
  if (parent instanceof NilMap) throw new TemplateError('it cannot set a key in nil');
  write(parent, last, value, call);
  return map;
}

/** Each key and scalar maps to where the host says that it is written, else to the action. */
export function mappedYaml(
  root: Value,
  { context }: Call,
  library: YamlWriter | undefined,
): Fragment {
  const output = new Output();
  const action = context.sourceOf(context.action);
  const passages = [{ kind: 'include', span: spanOf(action) } as const, ...(context.via ?? [])];
  let current: EncodedEntry | undefined;
  let written: EntryOrigin | undefined;
  context.sensitivity.scanEntries(root);
  encodeYaml(root, library, (text, entry, value) => {
    if (entry !== current)
      [current, written] = [entry, entry && context.host.originOf?.(entry.container, entry.key)];
    const origin =
      value === undefined ? (written?.key ?? written?.value) : (written?.value ?? written?.key);
    const sensitive = value !== undefined && context.sensitivity.holds(value);
    const via = origin?.via ? [...origin.via, ...passages] : passages;
    output.write(text, origin ?? action, false, origin ? via : context.via, sensitive);
  });
  return output;
}
