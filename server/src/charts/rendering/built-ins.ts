// The objects that Helm gives a chart's templates: `.Chart`, `.Files`, `.Capabilities` and the rest.
import { RE2JS } from 're2js';
import {
  computes,
  formats,
  inspects,
  known,
  NoticingMap,
  spend,
  StringMap,
  Struct,
  TemplateError,
  toBytes,
  typedList,
  type Functions,
  type TemplateFunction,
  type Value,
  type ValueMap,
} from '../../template';
import { nameOf } from '../../text/paths';
import { listIn, textIn } from '../loading/metadata';
import { textOfFile, type ChartFile, type Dependency } from '../model/chart';
import { helmHas } from '../model/helm-versions';
import { unknownSince, type Installation } from '../model/installation';
import { valueAt } from '../model/yaml';
import type { ChartNode } from '../values/dependencies';
import { yamlText } from './functions';

const methods = new WeakMap<object, Functions>();

/**
 * Their methods are made on demand. In `methods` they would refer to their own key, which keeps every
 * release's values in memory until a full garbage collection.
 */
const valuesObjects = new WeakSet<object>();

export function methodOf(receiver: Value, name: string): TemplateFunction | undefined {
  if (typeof receiver !== 'object' || receiver === null || !/^[A-Z]/.test(name)) return undefined;
  const own = valuesObjects.has(receiver)
    ? methodsOfValues(receiver as ValueMap)
    : methods.get(receiver);
  return own && Object.hasOwn(own, name) ? own[name] : undefined;
}

function withMethods<T extends object>(receiver: T, own: Functions): T {
  methods.set(receiver, own);
  return receiver;
}

export function valuesObject(values: ValueMap): ValueMap {
  valuesObjects.add(values);
  return values;
}

function methodsOfValues(values: ValueMap): Functions {
  const at = (path: string, isTable: boolean) => {
    const value = valueAt(values, known(path));
    if (value !== undefined && known(value) instanceof Map === isTable) return value;
    throw new TemplateError(`"${path}" is not a ${isTable ? 'table' : 'value'}`);
  };
  return {
    AsMap: inspects('-> map', '', () => values),
    YAML: formats('-> string', '', (call) => `${yamlText(values, call, 'helm')}\n`),
    Table: inspects('path:string -> map', '', (path) => valuesObject(at(path, true) as ValueMap)),
    PathValue: inspects('path:string -> any', '', (path) => at(path, false)),
  };
}

/** A chart may hold megabytes of files that nothing reads, so they are decoded when they are wanted. */
class FilesMap extends NoticingMap {
  constructor(private unread: readonly ChartFile[]) {
    super();
  }

  protected willRead(): void {
    for (const file of this.unread) this.set(file.name, textOfFile(file));
    this.unread = [];
  }
}

export function filesObject(files: readonly ChartFile[]): ValueMap {
  const textAt = (name: string) => {
    spend(files.length / 16);
    const file = files.find((one) => one.name === name);
    return file && textOfFile(file);
  };
  const get = computes('name:string -> string', '', (name) => textAt(name) ?? '');
  const asYaml = (encode: (text: string) => string) =>
    formats('-> string', '', (call) =>
      yamlText(
        new Map(files.map((file) => [nameOf(file.name), encode(textOfFile(file))])),
        call,
        'helm',
      ),
    );
  return withMethods(new FilesMap(files), {
    Get: get,
    GetBytes: get,
    Lines: computes('name:string -> list', '', (name) =>
      typedList('[]string', textAt(name)?.replace(/\n$/, '').split('\n') ?? []),
    ),
    Glob: computes('pattern:string -> map', '', (pattern) => {
      spend(100 + 5 * files.length);
      const matches = globOf(pattern);
      return filesObject(files.filter(({ name }) => matches.matches(name)));
    }),
    AsConfig: asYaml((text) => text),
    AsSecrets: asYaml((text) => toBytes(text).toString('base64')),
  });
}

/** Unlike in most globs, `**` crosses folders wherever it stands. A malformed pattern matches all. */
function globOf(pattern: string): RE2JS {
  let openBraces = 0;
  const source = pattern.replace(/\*\*|\[!?[^\]]+\]|\\?[^]/gu, (token) => {
    if (token.length > 2 && token.startsWith('[')) return token.replace('[!', '[^');
    if (token === '{') return (openBraces++, '(?:');
    if (token === '}' && openBraces > 0) return (openBraces--, ')');
    if (token === ',' && openBraces > 0) return '|';
    return (
      { '**': '.*', '*': '[^/]*', '?': '[^/]', '[': '[' }[token] ??
      RE2JS.quote(token.replace(/^\\/, ''))
    );
  });
  try {
    return RE2JS.compile(source);
  } catch {
    return RE2JS.compile('.*');
  }
}

class KubeVersion extends Struct {
  constructor(private readonly version: string) {
    const [, Major = '', Minor = ''] = /(\d+)\.(\d+)/.exec(version) ?? [];
    super('KubeVersion', { Version: version, Major, Minor });
  }

  override text(): string {
    return this.version;
  }
}

export function capabilitiesObject({
  kubeVersion,
  apiVersions,
  helmVersion,
}: Omit<Installation, 'name' | 'namespace'>): Value {
  const unknown = unknownSince('it differs between builds of Helm');
  const ofCluster = unknownSince('only the cluster can tell');
  const version = computes('-> string', '', () => kubeVersion ?? ofCluster);
  return new Struct('*Capabilities', {
    KubeVersion: kubeVersion
      ? withMethods(new KubeVersion(kubeVersion), { GitVersion: version, String: version })
      : ofCluster,
    APIVersions: apiVersions
      ? withMethods(typedList('[]string', [...apiVersions]), {
          Has: computes('version:string -> bool', '', (wanted) => apiVersions.includes(wanted)),
        })
      : ofCluster,
    HelmVersion: new Struct('version.BuildInfo', {
      Version: `v${helmVersion}`,
      GitCommit: unknown,
      GitTreeState: 'clean',
      GoVersion: unknown,
    }),
  });
}

export function chartObject(
  { chart, name, dependencies = [] }: ChartNode,
  isRoot: boolean,
  helmVersion: string,
): Value {
  const { written } = chart.metadata;
  const record = (type: string, fields: Record<string, Value>) =>
    helmHas(helmVersion, 'chartIsMap') ? new Map(Object.entries(fields)) : new Struct(type, fields);
  const text = (key: string, map: Value = written) => textIn(map, key).replace(/\s/g, ' ');
  const strings = (key: string) => typedList('[]string', [...listIn(written, key)]);
  const annotations = written.get('annotations');
  const dependency = (one: Dependency) =>
    record('chart.Dependency', {
      Name: one.alias || one.name,
      Version: one.version,
      Repository: one.repository,
      Condition: one.condition,
      Tags: typedList('[]string', [...one.tags]),
      Enabled: true,
      ImportValues: [...one.importValues],
      Alias: one.alias,
    });
  return record('chart.Metadata', {
    Name: name,
    Home: text('home'),
    Sources: strings('sources'),
    Version: text('version'),
    Description: text('description'),
    Keywords: strings('keywords'),
    Maintainers: listIn(written, 'maintainers').map((one) =>
      record('chart.Maintainer', {
        Name: text('name', one),
        Email: text('email', one),
        URL: text('url', one),
      }),
    ),
    Icon: text('icon'),
    APIVersion: text('apiVersion') || 'v1',
    Condition: text('condition'),
    Tags: text('tags'),
    AppVersion: text('appVersion'),
    Deprecated: written.get('deprecated') === true,
    Annotations: new StringMap(
      annotations instanceof Map
        ? [...annotations.keys()].map((key) => [key, textIn(annotations, key)])
        : [],
    ),
    KubeVersion: text('kubeVersion'),
    Dependencies: dependencies.map(dependency),
    Type: text('type'),
    IsRoot: isRoot,
  });
}
