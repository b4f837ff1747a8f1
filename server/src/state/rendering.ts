// Runs templates as helmfile does: with the folder's files and partials, and the OS variables.
import {
  compareText,
  parse,
  render,
  StringMap,
  Struct,
  type Fault as TemplateFault,
  type RenderOptions,
  type Template,
  type TemplateHost,
  type Trace,
  type Value,
  type ValueMap,
} from '../template';
import { isPartialName, resolvePath } from '../text/paths';
import type { Span } from '../text/spans';
import { locateIn, parseYaml, type YamlNode } from '../yaml';
import type { Fault, Use } from './faults';
import { resolveFrom } from './files';
import type { Load, Rendered, Scope } from './model';
import { Reader } from './reader';
import { unknownAt } from './unknowns';
import { patch } from './values/merge';
import { isSecretEntry, noteSensitive, placeOf } from './values/places';

/** What `.Release` holds. Texts may have placeholders. */
export interface ReleaseData {
  readonly name: string;
  readonly namespace: string;
  readonly chart: string;
  readonly version: string;
  readonly kubeContext: string;
  readonly labels: ReadonlyMap<string, string>;
  /** Where a field, or a label, is written. That tells whether it may be shown. */
  readonly nodeOf: (field: ReleaseField) => YamlNode | undefined;
  readonly nodeOfLabel: (key: string) => YamlNode | undefined;
}

type ReleaseField = keyof typeof releaseFields;

const releaseFields = {
  name: 'Name',
  namespace: 'Namespace',
  chart: 'Chart',
  kubeContext: 'KubeContext',
  version: 'ChartVersion',
};

/** The overrides of a whole state file. */
export interface Overrides {
  readonly namespace: string;
  readonly kubeContext: string;
  readonly chart: string;
}

const abortedRenders = new WeakMap<Reader, Map<Template, Rendered>>();

/** Renders any number of templates in one folder. */
export class Renderer {
  private parsedPartials: readonly Template[] | undefined;

  constructor(
    private readonly reader: Reader,
    private readonly folder: string,
  ) {}

  render(template: Template, data: Value, options?: RenderOptions): Rendered {
    const { reader, folder } = this;
    // Reaching a limit takes long, and a values template may serve a thousand releases.
    const earlier = abortedRenders.get(reader)?.get(template);
    if (earlier) {
      reader.markVolatile();
      return earlier;
    }
    const { insecureDisabled } = reader.settings;
    const rendering = render(template, data, this.host(template), { insecureDisabled, ...options });
    const rendered = { template, data, folder, rendering };
    if (rendering.aborted) {
      const aborted = abortedRenders.get(reader) ?? new Map<Template, Rendered>();
      abortedRenders.set(reader, aborted.set(template, rendered));
    }
    return rendered;
  }

  /** The folder's `_*.tpl` files. helmfile parses them before every render, used or not. */
  private partials(): readonly Template[] {
    const { reader, folder } = this;
    this.parsedPartials ??= (reader.list(folder) ?? [])
      .filter(isPartialName)
      .sort(compareText)
      .flatMap((name) => {
        const file = resolvePath(folder, name);
        const content = reader.read(file);
        return 'text' in content ? [parseTemplate(reader, content.text, file)] : [];
      });
    return this.parsedPartials;
  }

  /** Those of the partials included. */
  faults({ rendering }: Rendered, use: Use, values: ValueMap, release?: string): Fault[] {
    const own = rendering.faults.map((fault) => this.explained(wrap(fault, use, values, release)));
    return [...this.partialFaults(use, values), ...own];
  }

  partialFaults(use: Use, values: ValueMap): Fault[] {
    return this.partials().flatMap(({ faults }) => faults.map((fault) => wrap(fault, use, values)));
  }

  /** To a template, a device or a loop of links is just another file that is not there. */
  private explained(fault: Fault): Fault {
    if (fault.kind !== 'template' || fault.fault.kind !== 'missing-file') return fault;
    const file = resolveFrom(this.reader, this.folder, fault.fault.path);
    const content = this.reader.read(file);
    if ('text' in content || content.problem === 'missing') return fault;
    const { origin, stops } = fault;
    return { kind: 'unreadable-file', origin, stops, file, problem: content.problem };
  }

  private host(place: Span): TemplateHost {
    const { reader, folder } = this;
    const absolute = (path: string) => resolveFrom(reader, folder, path);
    const hidden = () => unknownAt('hidden', place);
    return {
      readFile(path) {
        const file = absolute(path);
        const content = reader.read(file);
        if ('text' in content) return { file, text: content.text };
        return content.problem === 'hidden' ? hidden() : undefined;
      },
      readDir(path) {
        const listed = absolute(path);
        if (reader.stat(listed) === 'hidden') return hidden();
        const isFolder = (name: string) => reader.stat(resolvePath(listed, name)) === 'folder';
        const names = reader.list(listed)?.toSorted(compareText);
        return names?.map((name) => ({ name, isFolder: isFolder(name) }));
      },
      stat(path) {
        const kind = reader.stat(absolute(path));
        if (kind === 'hidden') return hidden();
        return kind === 'missing' ? undefined : kind === 'folder' ? kind : 'file';
      },
      env: (name) =>
        reader.settings.hasVariables ? reader.variable(name) : unknownAt('variable', place),
      partials: () => this.partials(),
      parseYaml: (text) => parseYaml(text, locateIn('')),
      originOf(container, key) {
        const found = placeOf(container, key);
        return found && { key: found.keyOrigin, value: found.origin };
      },
      isSensitive: isSecretEntry,
    };
  }
}

function wrap(fault: TemplateFault, use: Use, values: ValueMap, release?: string): Fault {
  const stops = fault.certain ? 'list' : 'nothing';
  return { kind: 'template', origin: fault.span, stops, fault, use, values, release };
}

/** What a render saw at each action. Only editor features need that, so it renders once more. */
export function traceOf(load: Load, rendered: Rendered): Trace {
  const { template, data, folder } = rendered;
  const again = new Renderer(Reader.of(load), folder).render(template, data, { trace: true });
  return again.rendering.trace ?? { actions: [], expressions: [], reads: [], skipped: [] };
}

/** `index` counts the parts of the file, and `start` is where this one begins. */
export function parseTemplate(reader: Reader, text: string, file: string, index = 0, start = 0) {
  return reader.parse(`template ${index} ${file}`, [text, start], () => parse(text, file, start));
}

/** `.` in a state file, a base and a file of state values. */
export function stateData(scope: Scope, values: ValueMap, namespace: string): Value {
  return new Struct('*state.EnvironmentTemplateData', {
    Environment: environmentData(scope),
    Namespace: namespace,
    Values: values,
    StateValues: values,
  });
}

/** `.` in a release's fields and values files. */
export function releaseData(
  scope: Scope,
  values: ValueMap,
  overrides: Overrides,
  release: ReleaseData,
): Value {
  return new Struct('state.releaseTemplateData', {
    Environment: environmentData(scope),
    Release: releaseStruct(release),
    Values: values,
    StateValues: values,
    KubeContext: overrides.kubeContext,
    Namespace: overrides.namespace,
    Chart: overrides.chart,
  });
}

/** What a render that was given this scope depends on. */
export function scopeInputs(scope: Scope): unknown[] {
  return [scope.kubeContext, scope.defaults, scope.values, scope.overrides];
}

function releaseStruct(release: ReleaseData): Value {
  const labels = new StringMap(release.labels);
  const struct = new Struct('state.releaseTemplateDataRelease', {
    Name: release.name,
    Namespace: release.namespace,
    Labels: labels,
    Chart: release.chart,
    ChartVersion: release.version,
    KubeContext: release.kubeContext,
  });
  for (const [field, name] of Object.entries(releaseFields)) {
    noteSensitive(struct.fields as ValueMap, name, release.nodeOf(field as ReleaseField));
  }
  for (const key of labels.keys()) noteSensitive(labels, key, release.nodeOfLabel(key));
  return struct;
}

const environments = new WeakMap<Scope, Value>();

function environmentData(scope: Scope): Value {
  const data =
    environments.get(scope) ??
    new Struct('environment.Environment', {
      Name: scope.name,
      KubeContext: scope.kubeContext,
      Values: patch(scope.values, scope.overrides),
      Defaults: scope.defaults,
      CLIOverrides: scope.overrides,
    });
  environments.set(scope, data);
  return data;
}
