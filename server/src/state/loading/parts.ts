// Reads one part of a state file or base: renders it, parses it, and checks it against the key
// table.
import { closest, distance } from 'fastest-levenshtein';
import { hasActions, unknownInText, type RenderOptions } from '../../template';
import { isTemplateName } from '../../text/paths';
import type { YamlNode } from '../../yaml';
import type { EnvironmentScope, Fault } from '../model';
import { markUnknownContent, unknownAt } from '../model/marks';
import type { Settings } from '../model/options';
import { checkSchema, type SchemaFault } from '../schema';
import { markBrokenPieces } from '../sources/broken-syntax';
import type { LoadNotes } from '../sources/load-notes';
import { parsePlain, parseRendered, type ParsedSource } from '../sources/parse';
import type { PartText } from '../sources/raw-text';
import { parseTemplate, FolderRenderer } from '../sources/rendering';
import { noValues } from '../values/merge';
import { mergedValues } from '../values/scope';
import { scopeInputs, stateData } from '../values/template-data';

/**
 * The most unknown keys for which a misspelling is looked for. A file with more is no state file
 * with typos.
 */
const mostMisspellings = 300;

const droppable = ['releases', 'templates', 'environments', 'repositories', 'bases'];

function isRendered(file: string, settings: Settings): boolean {
  return isTemplateName(file) || settings.rendersYaml || settings.isVersion0;
}

export function readPart(
  notes: LoadNotes,
  file: string,
  slice: PartText,
  scope: EnvironmentScope,
  options?: RenderOptions,
): ParsedSource {
  const { reader, folder } = notes;
  const { settings } = reader;
  const { index, start, text } = slice;
  if (!isRendered(file, settings) || !hasActions(text)) {
    const inputs = [text, start, settings.version, settings.yamlLibrary];
    const plain = reader.parse(`part ${index} ${file}`, inputs, () =>
      checked(parsePlain(text, file, 'state', settings, start), settings),
    );
    if (!isRendered(file, settings)) return plain;
    const faults = new FolderRenderer(reader, folder).partialFaults('state', mergedValues(scope));
    return { ...plain, faults: [...faults, ...plain.faults] };
  }

  const template = parseTemplate(reader, text, file, index, start);
  const inputs = [template, options?.lenient, ...scopeInputs(scope)];
  return reader.step(`part ${index} ${file}`, inputs, () => {
    // The first pass of a 0.x has only `.Environment`.
    const values = options?.lenient ? noValues : mergedValues(scope);
    const renderer = new FolderRenderer(reader, folder);
    const data = stateData(scope, values, settings.namespace);
    const rendered = renderer.render(template, data, options);
    const parsed = checked(parseRendered(rendered, 'state', settings), settings);
    return { ...parsed, faults: [...renderer.faults(rendered, 'state', values), ...parsed.faults] };
  });
}

/**
 * Adds the faults against the key table. What a mistake may have cost is marked as unknown content,
 * so that no further fault follows from it.
 */
function checked(parsed: ParsedSource, { version, yamlLibrary: library }: Settings): ParsedSource {
  const { source, brokenSyntax } = parsed;
  const map = source.rendered?.rendering.map;
  const isUnknown = (text: string) => unknownInText(text) !== undefined;
  const faults: Fault[] = [...parsed.faults];
  const wrongTypes = new Set<YamlNode>();

  for (const document of source.documents) {
    const isSound = brokenSyntax && markBrokenPieces(document, source.text, brokenSyntax);
    for (const fault of checkSchema(document, { version, library, isUnknown })) {
      const { start } = fault.kind === 'wrong-type' ? fault.node : fault.entry.key;
      if (isSound && !isSound(start)) continue;
      const stops = fault.fatal && !map?.unknownConditionAt(start) ? 'list' : 'nothing';
      faults.push({ kind: 'schema', origin: fault.origin, stops, fault });
      if (fault.kind === 'wrong-type') wrongTypes.add(fault.node);
      else if (faults.length <= mostMisspellings) markMisspelt(fault);
    }
    if (wrongTypes.size > 0) markWrongTypes(document, wrongTypes);
    markDropped(document, parsed.faults);
  }
  return { ...parsed, faults };
}

function markMisspelt(fault: Exclude<SchemaFault, { kind: 'wrong-type' }>): void {
  if (fault.kind !== 'unknown-key' || !fault.fatal) return;
  const written = fault.entry.key.text.toLowerCase();
  const meant = closest(written, [...fault.record.keys.keys()]);
  const isPresent = fault.parent.entries.some(({ key }) => key.text === meant);
  const mostTypos = written.length > 7 ? 3 : 2;
  if (!isPresent && distance(written, meant.toLowerCase()) <= mostTypos) {
    markUnknownContent(fault.parent, meant, unknownAt('fault', fault.origin));
  }
}

/**
 * The parser leaves out what a repeated key holds, so that is unknown content. A second `name` is
 * usually a release that lost its dash.
 */
function markDropped(document: YamlNode, faults: readonly Fault[]): void {
  for (const each of faults) {
    if (each.kind !== 'yaml' || each.fault.kind !== 'duplicate-key') continue;
    const key = each.fault.key === 'name' ? 'releases' : each.fault.key;
    if (droppable.includes(key)) markUnknownContent(document, key, unknownAt('fault', each.origin));
  }
}

function markWrongTypes(node: YamlNode, wrong: ReadonlySet<YamlNode>): void {
  if (node.kind === 'list') for (const item of node.items) markWrongTypes(item, wrong);
  if (node.kind !== 'map') return;
  for (const { key, value } of node.entries) {
    const isWrong =
      wrong.has(value) || (value.kind === 'list' && value.items.some((item) => wrong.has(item)));
    if (isWrong) markUnknownContent(node, key.text, unknownAt('fault', value.origin));
    markWrongTypes(value, wrong);
  }
}
