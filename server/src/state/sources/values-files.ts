// Reads one file of values: plain, a template or HCL.
import { OpenMap, parse, Unknown, type Template, type Value, type ValueMap } from '../../template';
import { isTemplateName } from '../../text/paths';
import type { Origin } from '../../text/spans';
import type { ParsedValues, RenderSummary, StandIn } from './recent-renders';
import type { Fault, FileText, Load, Rendered, ValuesFile } from '../model';
import { unknownAt } from '../model/marks';
import type { Settings } from '../model/options';
import { documentValues, type ValuesUse } from '../values/convert';
import { hasFileReference } from '../values/file-references';
import { noValues, overrideAll } from '../values/merge';
import type { LoadNotes } from './load-notes';
import { parsePlain, parseRendered, type ParsedSource } from './parse';
import { encodingFaults } from './raw-text';
import { Reader } from './reader';
import { readText } from './references';
import { FolderRenderer, sensitiveOutputs } from './rendering';
import { TemplateUse } from './values-template';

/** What a values template is rendered with. */
export interface TemplateInput {
  readonly use: ValuesUse;
  /** Its `.Values`. */
  readonly seen: ValueMap;
  /** Everything besides `seen` that `data` is made of, for the cache to compare with `===`. */
  readonly inputs: () => readonly unknown[];
  readonly data: () => Value;
  readonly release?: string;
  /**
   * Set where the values are not wanted, to say which templates are to be among the notes' files:
   * all, or those for which the function gives true and those with references to check.
   */
  readonly keeps?: 'all' | ((rendered: Rendered) => boolean);
  /** Stand-ins for the templates that are still to come, in order. None is then rendered. */
  readonly standIns?: StandIn[];
  /**
   * Called for a template that changed its data, as with `set .Values`. The change has been undone
   * by then.
   */
  readonly onChange?: (template: Template) => void;
}

interface Evaluated {
  readonly file: ValuesFile;
  readonly faults: readonly Fault[];
}

export function loadValuesFile(
  notes: LoadNotes,
  file: string,
  namedAt: () => Origin,
  input: TemplateInput,
): ValueMap {
  const { reader } = notes;
  const known = reader.read(file);
  const content = 'text' in known ? known : readText(notes, file, namedAt());
  if (content instanceof Unknown) return unknownLayer(reader, content);
  const standIn = isTemplateName(file) && input.standIns?.shift();
  if (standIn) return standIn.values;
  const { file: kept, faults } = isTemplateName(file)
    ? evaluateTemplate(notes, file, content, input)
    : evaluatePlain(reader, file, content, input.use);
  if (kept) notes.valuesFiles.push(kept);
  notes.addAll(faults);
  return kept && !input.keeps ? kept.values : noValues;
}

/** A plain YAML file of values that helmfile does not name, such as a chart's own. */
export function readValuesFile(load: Load, file: string): ValuesFile | undefined {
  const reader = Reader.of(load);
  const content = reader.read(file);
  if (!('text' in content)) return undefined;
  return evaluatePlain(reader, file, content, 'release-values').file;
}

/** HCL is not evaluated. The names that its `values` blocks assign tell what it can override. */
export function loadHclFile(notes: LoadNotes, file: string, namedAt: Origin): ValueMap {
  const { reader } = notes;
  const content = readText(notes, file, namedAt);
  if (content instanceof Unknown) return unknownLayer(reader, content);
  return reader.step(`hcl ${file}`, [content.text, namedAt.file, namedAt.start], () => {
    const unknown = unknownAt('hcl', namedAt);
    return new OpenMap(
      unknown,
      hclValueNames(content.text).map((name) => [name, unknown]),
    );
  });
}

/**
 * A layer of values of which nothing is known. It is the same object in the next load, so that the
 * renders that saw it can be reused.
 */
export function unknownLayer(reader: Reader, unknown: Unknown): ValueMap {
  return reader.step('unknown layer', [unknown.placeholder()], () => new OpenMap(unknown));
}

export function evaluatePlain(
  reader: Reader,
  file: string,
  content: FileText,
  use: ValuesUse,
): Evaluated {
  const { settings } = reader;
  const { text, encoding } = content;
  return reader.parse(`${use} ${file}`, [text, encoding, settings.yamlLibrary], () =>
    evaluate(parsePlain(text, file, use, settings), content, use),
  );
}

interface TemplateResult extends Omit<RenderSummary, 'inputs'> {
  readonly file?: ValuesFile;
  readonly isChanging?: boolean;
  readonly summary?: RenderSummary;
}

function evaluateTemplate(notes: LoadNotes, file: string, content: FileText, input: TemplateInput) {
  const { reader } = notes;
  const { use, seen, release, keeps } = input;
  const { text, encoding } = content;
  const template = reader.parse(`values template ${file}`, [text, encoding], () =>
    parse(text, file),
  );
  const inputs = [template, seen, ...input.inputs()];
  const result = reader.step(`values ${file}`, inputs, (): TemplateResult => {
    const used = new TemplateUse(
      reader,
      template,
      input.data(),
      use,
      parserOf(content, use, reader.settings),
    );
    const isSuspect = (rendered: Rendered) =>
      typeof keeps === 'function' && (keeps(rendered) || hasReferences(rendered));
    if (keeps) {
      const fits = (summary: RenderSummary) => used.seesSameAs(summary.inputs);
      const earlier = (reader.earlierValue as TemplateResult | undefined)?.summary;
      const summary =
        earlier && fits(earlier)
          ? earlier
          : (used.summaryByPattern(isSuspect) ?? reader.renders.findSummary(fits));
      if (summary) return { ...summary, summary, file: keeps === 'all' ? used : undefined };
    }
    const own = new FolderRenderer(reader, used.folder).faults(used, use, seen, release);
    const pinned = keeps ? undefined : used.pinned();
    const shape = pinned ? used.parsed() : used.shape();
    const found = {
      faults: own.concat(shape.faults),
      standIn: shape.by,
      secrets: sensitiveOutputs(used.rendering),
    };
    const kept = pinned ?? (keeps === 'all' || isSuspect(used) ? used : undefined);
    const isChanging = used.rendering.mutated;
    // A template's own faults name the release and its values, and so serve no other.
    if (kept || isChanging || own.length > 0 || !used.inputs.seen)
      return { ...found, file: kept, isChanging };
    const summary = { ...found, inputs: used.inputs };
    reader.renders.addSummary(summary);
    used.offerPattern(summary, text);
    return { ...found, summary };
  });
  notes.standIns.push(result.standIn);
  notes.secrets.push(...result.secrets);
  if (result.isChanging) input.onChange?.(template);
  return result;
}

function hasReferences({ rendering }: Rendered): boolean {
  return rendering.references.length > 0 || hasFileReference(rendering.text);
}

function parserOf(content: FileText, use: ValuesUse, settings: Settings) {
  return (rendered: Rendered): ParsedValues => {
    const { file, faults } = evaluate(parseRendered(rendered, use, settings), content, use);
    return { documents: file.documents, values: file.values, faults };
  };
}

const firstDocuments = new WeakMap<ValueMap, ValueMap>();

/** Given the values of a file, those of its first document, which are all that Helm 3 reads. */
export function firstDocumentOf(values: ValueMap): ValueMap {
  return firstDocuments.get(values) ?? values;
}

function evaluate(
  { source, faults, brokenSyntax }: ParsedSource,
  content: FileText,
  use: ValuesUse,
): Evaluated {
  // helmfile reads one document of state values, and of a file whose `ref+` it resolves. Helm 4 merges all.
  const isFirstAlone = use === 'state-values' || source.text.includes('ref+');
  const documents = isFirstAlone ? source.documents.slice(0, 1) : source.documents;
  const converted = documents.map((document) => documentValues(document, use));
  const start = brokenSyntax ? [new OpenMap(brokenSyntax.unknown)] : [];
  const values = overrideAll([...start, ...converted.map((each) => each.values)]);
  if (converted[0] && converted.length > 1) firstDocuments.set(values, converted[0].values);
  const following = brokenSyntax ? [] : converted.flatMap((each) => each.faults);
  return {
    file: { ...source, values },
    faults: [...faults, ...encodingFaults(source, content, use), ...following],
  };
}

function hclValueNames(text: string): string[] {
  const names: string[] = [];
  const tokens = /"(?:\\.|[^"\\\n])*"|(?:#|\/\/).*|[{}]|([\w-]+)(?:[ \t]*(=)(?!=))?/g;
  let depth = 0;
  let block = '';
  for (const [token, name, assigns] of text.matchAll(tokens)) {
    if (token === '{') depth++;
    else if (token === '}') depth--;
    else if (name && depth === 0) block = name;
    else if (name && assigns && depth === 1 && block === 'values') names.push(name);
  }
  return names;
}
