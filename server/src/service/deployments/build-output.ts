// Reads the output of `helmfile build`: one document for each state file, after templating.
import type { HookSummary, Release, StateFile } from '../../../../common/src/protocol';
import { secretReference } from '../../../../common/src/secrets';
import { itemsOf, releaseId } from '../../state';
import { readBool, readInt, readString } from '../../state/schema';
import { nameOf, normalizePath, resolvePath } from '../../text/paths';
import { entryOf, locateIn, parseYaml, type YamlNode } from '../../yaml';
import { writeOptionsOf } from './write-options';

export interface BuiltState {
  /** The state file's path as helmfile spells it, which may be with symbolic links resolved. */
  file: string;
  /** What the planner's guards look at, and what our own load may not have seen. */
  settings: Pick<StateFile, 'hooks' | 'helmBinary' | 'helmArgs' | 'syncArgs'>;
  includes: BuiltInclude[];
  /** Its bases and its files of state values, as they are written. */
  paths: string[];
  passwords: string[];
  releases: BuiltRelease[];
}

/** A `helmfiles` entry, with its glob expanded. */
export interface BuiltInclude {
  path: string;
  /** helmfile prints an empty list as it prints none. */
  selectors: string[];
  givesValues: boolean;
  inheritsSections: boolean;
}

export interface BuiltRelease {
  /** Its `needs` are helmfile's ids, and not yet our keys. */
  fields: Omit<Release, 'key' | 'state' | 'declaration' | 'unknown' | 'localChart'>;
  /** Its files of values and secrets, as they are written. */
  paths: string[];
  /** It has a secrets file, or a reference among the values that are written in place. */
  fetchesSecrets: boolean;
}

export function readBuild(output: string, cwd: string, environment: string): BuiltState[] {
  const documents = output.split(/^---\r?\n(?=# +Source: )/m).slice(1);
  return documents.map((text) => {
    const { documents, faults } = parseYaml(text, locateIn(''));
    const [root] = documents;
    if (faults.length > 0 || root?.kind !== 'map') {
      throw new Error(`The output of helmfile build cannot be read. ${faults[0]?.message ?? ''}`);
    }
    // For a folder of states only `filepath` is right, and for a single file only the comment.
    const filepath = textAt(root, 'filepath');
    const isAbsolute = /^(?:[a-z]:)?[\\/]/i.test(filepath);
    const source = /^# +Source: (.*)/.exec(text)?.[1] ?? filepath;
    const defaults = at(root, 'helmDefaults');
    const declared = at(root, 'environments', environment);
    const fallbackContext = textAt(defaults, 'kubeContext') || textAt(declared, 'kubeContext');
    const helmBinary = textAt(root, 'helmBinary');
    const includes = itemsOf(root, 'helmfiles');
    return {
      file: resolvePath(normalizePath(cwd), isAbsolute ? filepath : source),
      settings: {
        hooks: hooksOf(root),
        helmBinary: helmBinary === 'helm' ? undefined : helmBinary || undefined,
        helmArgs: textsOf(defaults, 'args'),
        syncArgs: textsOf(defaults, 'syncArgs'),
      },
      includes: includes.map((node) => ({
        path: textAt(node, 'path'),
        selectors: textsOf(node, 'selectors'),
        givesValues: itemsOf(node, 'values').length > 0,
        inheritsSections: itemsOf(node, 'inherits').length > 0,
      })),
      paths: [...textsOf(root, 'bases'), ...[root, declared, ...includes].flatMap(valuesPathsOf)],
      passwords: itemsOf(root, 'repositories').flatMap((node) => textAt(node, 'password') || []),
      releases: itemsOf(root, 'releases').map((node) => ({
        fields: fieldsOf(node, root, fallbackContext),
        paths: valuesPathsOf(node),
        fetchesSecrets: itemsOf(node, 'secrets').length > 0 || hasReference(node),
      })),
    };
  });
}

function fieldsOf(node: YamlNode, root: YamlNode, fallbackContext: string): BuiltRelease['fields'] {
  const defaults = at(root, 'helmDefaults');
  const name = textAt(node, 'name');
  const namespace = textAt(node, 'namespace');
  const context = textAt(node, 'kubeContext');
  return {
    id: releaseId(context, namespace, name),
    name,
    namespace,
    kubeContext: context || fallbackContext,
    chart: textAt(node, 'chart'),
    version: textAt(node, 'version'),
    labels: labelsOf(node, root),
    enabled: holds(textAt(node, 'condition'), at(root, 'renderedvalues')),
    installed: readBool(at(node, 'installed')) ?? true,
    needs: textsOf(node, 'needs'),
    hooks: hooksOf(node),
    timeout: (readInt(at(node, 'timeout')) ?? readInt(at(defaults, 'timeout'))) || undefined,
    historyMax: readInt(at(node, 'historyMax')) ?? readInt(at(defaults, 'historyMax')),
    writeOptions: writeOptionsOf(
      (key) => at(node, key),
      (key) => at(defaults, key),
    ),
    cascade: textAt(node, 'cascade') || textAt(defaults, 'cascade') || undefined,
  };
}

/**
 * The labels as selectors see them. A helmfile that does not print the built-in labels adds them
 * only while it matches, and lets `commonLabels` beat them.
 */
function labelsOf(node: YamlNode, root: YamlNode): Release['labels'] {
  const printed = new Map(pairsOf(at(node, 'labels')));
  const builtIn: Release['labels'] = [
    ['name', textAt(node, 'name')],
    ['namespace', textAt(node, 'namespace')],
    ['chart', nameOf(textAt(node, 'chart'))],
  ];
  if (builtIn.every(([key]) => printed.has(key))) return [...printed];
  return [...new Map([...printed, ...builtIn, ...pairsOf(at(root, 'commonLabels'))])];
}

/** helmfile has refused a malformed condition by now. `list` would tell too, but it can hang. */
function holds(condition: string, values: YamlNode | undefined): boolean {
  const keys = condition.split('.');
  if (keys.at(-1) !== 'enabled') return condition.toLowerCase() !== 'false';
  const found = at(values, ...keys);
  return found?.kind === 'scalar' && found.style === 'plain' && found.text === 'true';
}

function valuesPathsOf(owner: YamlNode | undefined): string[] {
  return [...textsOf(owner, 'values'), ...textsOf(owner, 'secrets')];
}

function hasReference(node: YamlNode): boolean {
  if (node.kind === 'scalar') return secretReference.test(node.text);
  return (node.kind === 'list' ? node.items : node.entries.map(({ value }) => value)).some(
    hasReference,
  );
}

function pairsOf(map: YamlNode | undefined): Release['labels'] {
  return (map?.kind === 'map' ? map.entries : []).map(({ key, value }) => [
    key.text,
    readString(value) ?? '',
  ]);
}

function hooksOf(owner: YamlNode): HookSummary[] {
  return itemsOf(owner, 'hooks').map((hook) => ({
    events: textsOf(hook, 'events'),
    name: textAt(hook, 'name') || textAt(hook, 'command') || 'kubectlApply',
  }));
}

function textsOf(owner: YamlNode | undefined, key: string): string[] {
  return owner ? itemsOf(owner, key).flatMap((item) => readString(item) ?? []) : [];
}

function at(node: YamlNode | undefined, ...keys: string[]): YamlNode | undefined {
  return keys.reduce((parent, key) => entryOf(parent, key)?.value, node);
}

function textAt(node: YamlNode | undefined, ...keys: string[]): string {
  return readString(at(node, ...keys)) ?? '';
}
