// The table of all template functions by name, and their descriptions for the editor.
import { builtinFunctions } from './builtins';
import { cryptoFunctions } from './crypto';
import { dateFunctions } from './dates';
import {
  parameterLabel,
  type Functions,
  type FunctionTable,
  type TemplateFunction,
} from './definition';
import { dictionaryFunctions } from './dictionaries';
import { encodingFunctions } from './encodings';
import { externalFunctions, sprigExternalFunctions } from './external';
import { helmfileFunctions } from './helmfile';
import { listFunctions } from './lists';
import { logicFunctions } from './logic';
import { mergeFunctions } from './merge';
import { numberFunctions } from './numbers';
import { pathFunctions } from './paths';
import { regexFunctions } from './regex';
import { stringFunctions } from './strings';
import { urlFunctions } from './urls';
import { versionFunctions } from './versions';
import { wordFunctions } from './words';

interface FunctionDescription {
  readonly name: string;
  /** Such as `trunc LENGTH TEXT → string`. A piped value is the last argument. */
  readonly signature: string;
  /** The parameters as they stand in the signature. The last ends in `...` where it may repeat. */
  readonly parameters: readonly string[];
  readonly description: string;
  /** `Helm` marks those that only chart templates have. */
  readonly source: 'Go' | 'Sprig' | 'helmfile' | 'Helm';
}

/** A later source takes over the names of an earlier one, as Sprig does with `slice`. */
const sources: [FunctionDescription['source'], Functions[]][] = [
  ['Go', [builtinFunctions]],
  [
    'Sprig',
    [
      cryptoFunctions,
      dateFunctions,
      dictionaryFunctions,
      encodingFunctions,
      listFunctions,
      logicFunctions,
      mergeFunctions,
      numberFunctions,
      pathFunctions,
      regexFunctions,
      sprigExternalFunctions,
      stringFunctions,
      urlFunctions,
      versionFunctions,
      wordFunctions,
    ],
  ],
  ['helmfile', [helmfileFunctions, externalFunctions]],
];

const helmOnly = new Map([
  ['lookup', 'Reads an object from the cluster.'],
  ['toToml', 'Encodes a value as TOML.'],
  ['mustToToml', 'Encodes a value as TOML.'],
  ['fromToml', 'Decodes TOML.'],
  ['toYamlPretty', 'Encodes a value as YAML with indented lists, as `toYaml` does here.'],
  ['mustToYaml', 'Encodes a value as YAML, as `toYaml` does here.'],
  ['fromYamlArray', 'Decodes a YAML list, as `fromYaml` does here.'],
  ['fromJsonArray', 'Decodes a JSON list, as `fromJson` does here.'],
]);

/** Go's and Sprig's functions, and then `own`. */
export function functionTable(...own: Functions[]): Map<string, TemplateFunction> {
  const common = sources.flatMap(([source, tables]) => (source === 'helmfile' ? [] : tables));
  return new Map([...common, ...own].flatMap(Object.entries<TemplateFunction>));
}

/** Those of a state file, which a template gets unless its caller gives others. */
export const stateFunctions: FunctionTable = functionTable(helmfileFunctions, externalFunctions);

export const isHelmOnly = (name: string): boolean => helmOnly.has(name);

let descriptions: Map<string, FunctionDescription> | undefined;

export function templateFunctions(): ReadonlyMap<string, FunctionDescription> {
  if (descriptions) return descriptions;
  descriptions = new Map();
  for (const [source, tables] of sources) {
    for (const [name, definition] of tables.flatMap(Object.entries<TemplateFunction>)) {
      const parameters = definition.parameters.map(parameterLabel);
      const signature = [name, ...parameters, '→', definition.result].join(' ');
      const { description } = definition;
      descriptions.set(name, { name, signature, parameters, description, source });
    }
  }
  for (const [name, what] of helmOnly) {
    const description = `${what} Only Helm's chart templates have it.`;
    descriptions.set(name, { name, signature: name, parameters: [], description, source: 'Helm' });
  }
  return descriptions;
}
