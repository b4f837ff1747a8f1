// The functions that Helm adds to Sprig's, or has in place of them.
import { cached } from '../../../../common/src/collections';
import {
  computes,
  decodeJson,
  deepCopy,
  formats,
  functionTable,
  helmfileFunctions,
  inspects,
  LimitError,
  mappedYaml,
  NilMap,
  nilList,
  sliceOf,
  spend,
  orElse,
  TemplateError,
  TextCache,
  Unknown,
  unknownInText,
  withoutWord,
  withShapedUnknowns,
  type Call,
  type Functions,
  type TemplateFunction,
  type Value,
} from '../../template';
import { helmHas } from '../model/helm-versions';
import { readYaml, valueOf } from '../model/yaml';
import { decodeToml, encodeToml } from './toml';

/** What Go prints for nil. Helm takes it out of what a file or `tpl` gives, but not of what `include` gives. */
export const noValue = '<no value>';

const tables = new Map<string, ReadonlyMap<string, TemplateFunction>>();

/** Unless `findsNothing` is set, what `lookup` finds is unknown. */
export function helmFunctions(
  helmVersion: string,
  findsNothing = true,
): ReadonlyMap<string, TemplateFunction> {
  return cached(tables, `${helmVersion} ${findsNothing}`, () => {
    const toml = tomlWriters(helmHas(helmVersion, 'tomlExponents'));
    const table = functionTable(own, toml, { lookup: lookupThat(findsNothing) });
    const later = ['toYamlPretty', 'mustToYaml', 'mustToToml'] as const;
    const lacking = later.filter((name) => !helmHas(helmVersion, name));
    for (const name of ['env', 'expandenv', ...lacking]) table.delete(name);
    return table;
  });
}

const { include, required, sprigGet, tpl } = helmfileFunctions;

const own: Functions = {
  include,
  required,
  get: sprigGet,
  tpl: inspects('text:string data:any -> string', tpl.description, (text, data, call) => {
    const result = tpl.implementation(...([text, data, call] as never[]));
    const fragment = typeof result === 'string' ? call.context.fragmentOf(result) : undefined;
    return fragment ? call.context.remember(withoutWord(fragment, noValue)) : result;
  }),
  getHostByName: computes(
    'host:string -> string',
    'Gives "", unless Helm may ask the DNS.',
    () => '',
  ),
  toYaml: formats('value:any -> string', 'Encodes a value as YAML.', (value, call) =>
    orElse(
      () => yamlText(value, call, 'helm'),
      () => '',
    ),
  ),
  mustToYaml: formats('value:any -> string', 'Encodes a value as YAML.', (value, call) =>
    yamlText(value, call, 'helm'),
  ),
  toYamlPretty: formats(
    'value:any -> string',
    'Encodes a value as YAML with indented lists.',
    (value, call) =>
      orElse(
        () => yamlText(value, call, 'v3'),
        () => '',
      ),
  ),
  fromYaml: decoder('YAML', 'map', decodeYaml),
  fromYamlArray: decoder('YAML', 'list', decodeYaml),
  fromJson: decoder('JSON', 'map', decodeJson),
  fromJsonArray: decoder('JSON', 'list', decodeJson),
  fromToml: decoder('TOML', 'map', decodeToml),
};

function lookupThat(findsNothing: boolean): TemplateFunction {
  return inspects(
    'apiVersion:string kind:string namespace:string name:string -> map',
    'Reads an object from the cluster. With no cluster, it finds nothing.',
    (_apiVersion, _kind, _namespace, _name, call) =>
      findsNothing
        ? call.made(new Map<string, Value>())
        : call.unknown('`lookup` asks the cluster'),
  );
}

function tomlWriters(hasExponents: boolean): Functions {
  const encode = (value: Value) => encodeToml(value, hasExponents ? 'g' : 'f');
  return {
    mustToToml: computes('value:any -> string', 'Encodes a value as TOML.', encode),
    toToml: computes(
      'value:any -> string',
      'Encodes a value as TOML, or gives the error.',
      (value) =>
        orElse(
          () => encode(value),
          (message) => message,
        ),
    ),
  };
}

/** Helm's YAML does not end in a line break. */
export function yamlText(value: Value, call: Call, library: 'helm' | 'v3'): string {
  const fragment = mappedYaml(value, call, library);
  return call.context.remember(sliceOf(fragment, 0, fragment.text.length - 1));
}

/** Such a function never fails. It gives Go's error as the list's one item, or under the key `Error`. */
function decoder(
  format: string,
  kind: 'map' | 'list',
  decode: (text: string) => Value,
): TemplateFunction {
  return formats(
    `text:string -> ${kind as 'map'}`,
    `Decodes a ${kind} from ${format}.`,
    (text, call) => {
      const isMap = kind === 'map';
      const value = orElse<Value | undefined>(
        () => decode(text),
        () => unknownInText(text),
      );
      if (value instanceof Unknown) return value;
      if (isMap ? value instanceof Map : Array.isArray(value)) return deepCopy(value ?? null, call);
      if (value === null && format === 'JSON') return isMap ? new NilMap() : nilList();
      if (value === null) return isMap ? call.made(new Map<string, Value>()) : [];
      const error = call.unknown(
        `Go words the error for a text that is no ${format} ${kind}`,
        'random-text',
      );
      return isMap ? call.made(new Map([['Error', error]])) : [error];
    },
  );
}

const decoded = new TextCache<{ value?: Value }>();

/** The result is shared between calls. */
function decodeYaml(text: string): Value {
  const { value } = decoded.get(text, () => {
    spend(20 + text.length * 2);
    const {
      documents: [first],
      fault,
    } = readYaml(withShapedUnknowns(text));
    if (fault?.kind === 'limit') throw new LimitError('nesting', fault.message);
    return fault ? {} : { value: first ? valueOf(first) : null };
  });
  if (value === undefined) throw new TemplateError('the text is not valid YAML');
  return value;
}
