import { posix } from 'node:path';
import { parseForTemplate } from '../../../server/src/state/sources/rendering';
import {
  parse,
  render,
  replacePlaceholders,
  Struct,
  type RenderOptions,
  type TemplateHost,
  type Value,
} from '../../../server/src/template';
import { decodeYaml } from '../../../server/src/template/go/yaml-decode';

export interface World {
  /** State values, as YAML or ready made. */
  values?: string | Value;
  files?: Record<string, string>;
  env?: Record<string, string>;
  host?: Partial<TemplateHost>;
  options?: RenderOptions;
}

/** Renders a template as the state file `/main`, among files that are held in memory. */
export function run(source: string, world: World = {}) {
  const values =
    typeof world.values === 'string'
      ? decodeYaml(world.values, yamlReaderOf(world), { yamlLibrary: world.options?.yamlLibrary })
      : (world.values ?? new Map());
  const layers = { Values: new Map(), Defaults: values, CLIOverrides: new Map() };
  const data = new Struct('*state.EnvironmentTemplateData', {
    Environment: new Struct('environment.Environment', {
      Name: 'default',
      KubeContext: '',
      ...layers,
    }),
    Namespace: '',
    Values: values,
    StateValues: values,
  });
  const host = { ...hostOf(world), ...world.host };
  const rendering = render(parse(source, '/main'), data, host, world.options);
  const textOf = (file: string) => (file === '/main' ? source : world.files?.[file.slice(1)]);
  return {
    ...rendering,
    /** The text, with `?` for each unknown. */
    shown: replacePlaceholders(rendering.text, () => '?'),
    /** The source text of a span. */
    at: (span: { file: string; start: number; end: number }) =>
      textOf(span.file)?.slice(span.start, span.end),
  };
}

function yamlReaderOf({ options }: World) {
  return (text: string) => parseForTemplate(text, options?.yamlLibrary ?? 'v3');
}

function hostOf(world: World): TemplateHost {
  const { files = {}, env = {} } = world;
  const paths = new Map(Object.entries(files).map(([path, text]) => [`/${path}`, text]));
  const below = (path: string) => {
    const folder = posix.resolve('/', path).replace(/\/?$/, '/');
    return [...paths.keys()]
      .filter((file) => file.startsWith(folder))
      .map((file) => file.slice(folder.length));
  };
  return {
    readFile(path) {
      const file = posix.resolve('/', path);
      const text = paths.get(file);
      return text === undefined ? undefined : { file, text };
    },
    readDir(path) {
      const names = [...new Set(below(path).map((rest) => rest.replace(/\/.*/, '/')))];
      const entries = names.map((name) => ({
        name: name.replace('/', ''),
        isFolder: name.endsWith('/'),
      }));
      return entries.length > 0 ? entries : undefined;
    },
    stat: (path) =>
      paths.has(posix.resolve('/', path)) ? 'file' : below(path).length > 0 ? 'folder' : undefined,
    parseYaml: yamlReaderOf(world),
    env: (name) => (Object.hasOwn(env, name) ? env[name] : undefined),
    partials: () =>
      [...paths]
        .filter(([file]) => /^\/_[^/]*\.tpl$/.test(file))
        .map(([file, text]) => parse(text, file)),
  };
}
