// Runs templates as helmfile does: with the folder's files and partials, and the OS variables.
import {
  compareText,
  parse,
  render,
  type TemplateFault,
  type Rendering,
  type RenderOptions,
  type Template,
  type TemplateHost,
  type Trace,
  type Value,
  type ValueMap,
  type YamlLibrary,
} from '../../template';
import { isPartialName, resolvePath } from '../../text/paths';
import type { Span } from '../../text/spans';
import { locateIn, parseYaml, type ParsedYaml } from '../../yaml';
import { resolveFrom, type Fault, type Load, type Rendered, type TextUse } from '../model';
import { unknownAt } from '../model/marks';
import type { Settings } from '../model/options';
import { isSecretEntry, placeOf } from '../values/places';
import { isAllowedRepeat } from './parse';
import { Reader } from './reader';

const abortedRenders = new WeakMap<Reader, Map<Template, Rendered>>();

/** Renders any number of templates in one folder. */
export class FolderRenderer {
  /** Set once a render has asked where a value was written, as `toYaml` does for its source map. */
  hasUsedPlaces = false;
  private parsedPartials: readonly Template[] | undefined;

  constructor(
    private readonly reader: Reader,
    private readonly folder: string,
  ) {}

  render(template: Template, data: Value, options?: RenderOptions): Rendered {
    const { reader, folder } = this;
    // Reaching a limit takes long, and a values template may serve a thousand releases. So a
    // template that was aborted is not tried again in the same load.
    const earlier = abortedRenders.get(reader)?.get(template);
    if (earlier) {
      reader.markVolatile();
      return earlier;
    }
    const all = { ...renderOptionsOf(reader.settings), ...options };
    const rendering = render(template, data, this.host(template), all);
    const rendered = { template, data, folder, rendering };
    if (rendering.aborted) {
      const aborted = abortedRenders.get(reader) ?? new Map<Template, Rendered>();
      abortedRenders.set(reader, aborted.set(template, rendered));
    }
    return rendered;
  }

  /** The folder's `_*.tpl` files. helmfile parses them before every render, used or not. */
  partials(): readonly Template[] {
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

  /** The faults of a render, and those of the folder's partials. */
  faults({ rendering }: Rendered, use: TextUse, values: ValueMap, release?: string): Fault[] {
    const own = rendering.faults.map((fault) => this.explained(wrap(fault, use, values, release)));
    return [...this.partialFaults(use, values), ...own];
  }

  hasBrokenPartial(): boolean {
    return this.partials().some(({ faults }) => faults.length > 0);
  }

  partialFaults(use: TextUse, values: ValueMap): Fault[] {
    return this.partials().flatMap(({ faults }) => faults.map((fault) => wrap(fault, use, values)));
  }

  /**
   * A template reports a device or a loop of links as a missing file. This names the real problem
   * instead. A file that is missing gets the folder in which it was looked for.
   */
  private explained(fault: Fault): Fault {
    if (fault.kind !== 'template' || fault.fault.kind !== 'missing-file') return fault;
    const file = resolveFrom(this.reader, this.folder, fault.fault.path);
    const content = this.reader.read(file);
    if ('text' in content || content.problem === 'missing')
      return { ...fault, fault: { ...fault.fault, folder: this.folder } };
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
      parseYaml: (text) => parseForTemplate(text, reader.settings.yamlLibrary),
      originOf: (container, key) => {
        const found = placeOf(container, key);
        this.hasUsedPlaces ||= found !== undefined;
        return found && { key: found.keyOrigin, value: found.origin };
      },
      isSensitive: isSecretEntry,
    };
  }
}

/** How the user's helmfile and its variables bear on a render. */
export function renderOptionsOf(settings: Settings): RenderOptions {
  const { insecureDisabledBy, skipsInsecure, yamlLibrary, has } = settings;
  return { insecureDisabledBy, skipsInsecure, yamlLibrary, decodesOnlyMaps: !has.fromYamlGivesAny };
}

/** `fromYaml` is as strict as helmfile is with a file of state values. */
export function parseForTemplate(text: string, library: YamlLibrary): ParsedYaml {
  const { documents, faults } = parseYaml(text, locateIn(''), { library });
  return {
    documents,
    faults: faults.filter((fault) => !isAllowedRepeat(fault, 'state-values', library)),
  };
}

function wrap(fault: TemplateFault, use: TextUse, values: ValueMap, release?: string): Fault {
  const stops = fault.certain ? 'list' : 'nothing';
  return { kind: 'template', origin: fault.span, stops, fault, use, values, release };
}

/** What a render saw at each action. Only editor features need that, so it renders once more. */
export function traceOf(load: Load, rendered: Rendered): Trace {
  const { template, data, folder } = rendered;
  const again = new FolderRenderer(Reader.of(load), folder).render(template, data, { trace: true });
  return again.rendering.trace ?? { actions: [], expressions: [], reads: [], skipped: [] };
}

const traces = new WeakMap<Rendered, WeakRef<Trace>>();

/** As `traceOf`, for one that is asked for several times in a row. A trace is too large to keep for longer. */
export function recentTraceOf(load: Load, rendered: Rendered): Trace {
  const trace = traces.get(rendered)?.deref() ?? traceOf(load, rendered);
  traces.set(rendered, new WeakRef(trace));
  return trace;
}

/**
 * Parses a template, or reuses the last parse. `index` counts the parts of the file, and `start` is
 * where this one begins.
 */
export function parseTemplate(reader: Reader, text: string, file: string, index = 0, start = 0) {
  return reader.parse(`template ${index} ${file}`, [text, start], () => parse(text, file, start));
}

/** What a render printed that derives from a secret. They are copies, which do not keep its whole text alive. */
export function sensitiveOutputs({ text, map }: Rendering): readonly string[] {
  const pieces = map.pieces.filter(({ sensitive }) => sensitive);
  const outputs = new Set(pieces.map(({ start, end }) => text.slice(start, end)));
  return outputs.size === 0 ? noOutputs : structuredClone([...outputs]);
}

const noOutputs: readonly string[] = [];
