// One part of a state file or base: rendered, parsed, and checked against the key table.
import { closest, distance } from 'fastest-levenshtein';
import { unknownInText, type RenderOptions } from '../template';
import { isTemplateName } from '../text/paths';
import type { YamlNode } from '../yaml';
import { markDamaged } from './damage';
import type { Fault } from './faults';
import type { Findings } from './findings';
import { hide } from './marks';
import type { Scope } from './model';
import type { Settings } from './options';
import { parseTemplate, Renderer, scopeInputs, stateData } from './rendering';
import { checkSchema, type SchemaFault } from './schema';
import { parsePlain, parseRendered, type Parsed } from './sources';
import type { Slice } from './text-checks';
import { unknownAt } from './unknowns';
import { mergedValues } from './values/scope';

/** A file with more unknown keys than this is no state file with typos. */
const mostMisspellings = 300;

const droppable = ['releases', 'templates', 'environments', 'repositories', 'bases'];

function isRendered(file: string, settings: Settings): boolean {
  return isTemplateName(file) || settings.rendersYaml || settings.isVersion0;
}

export function readPart(
  findings: Findings,
  file: string,
  slice: Slice,
  scope: Scope,
  options?: RenderOptions,
): Parsed {
  const { reader, folder } = findings;
  const { settings } = reader;
  const { index, start, text } = slice;
  if (!isRendered(file, settings) || !text.includes('{{')) {
    const span = { file, start, end: start + text.length };
    const inputs = [text, start, settings.version, settings.usesYamlV2];
    const plain = reader.parse(`part ${index} ${file}`, inputs, () =>
      checked(parsePlain(text, span, 'state', settings), settings),
    );
    if (!isRendered(file, settings)) return plain;
    const faults = new Renderer(reader, folder).partialFaults('state', mergedValues(scope));
    return { ...plain, faults: [...faults, ...plain.faults] };
  }

  const template = parseTemplate(reader, text, file, index, start);
  return reader.step(
    `part ${index} ${file}`,
    [template, options?.lenient, ...scopeInputs(scope)],
    () => {
      const values = mergedValues(scope);
      const renderer = new Renderer(reader, folder);
      const rendered = renderer.render(
        template,
        stateData(scope, values, settings.namespace),
        options,
      );
      const parsed = checked(parseRendered(rendered, 'state', settings), settings);
      return {
        ...parsed,
        faults: [...renderer.faults(rendered, 'state', values), ...parsed.faults],
      };
    },
  );
}

/** Adds the schema's faults, and marks what each mistake hides, so that nothing follows from it. */
function checked(parsed: Parsed, { version }: Settings): Parsed {
  const { source, damage } = parsed;
  const map = source.rendered?.rendering.map;
  const isUnknown = (text: string) => unknownInText(text) !== undefined;
  const faults: Fault[] = [...parsed.faults];
  const wrongTypes = new Set<YamlNode>();

  for (const document of source.documents) {
    const isSound = damage && markDamaged(document, source.text, damage);
    for (const fault of checkSchema(document, { version, isUnknown })) {
      const { start } = fault.kind === 'wrong-type' ? fault.node : fault.entry.key;
      if (isSound && !isSound(start)) continue;
      const stops = fault.fatal && !map?.maybeAt(start) ? 'list' : 'nothing';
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
  if (fault.kind !== 'unknown-key') return;
  const written = fault.entry.key.text.toLowerCase();
  const meant = closest(written, [...fault.record.keys.keys()]);
  const isPresent = fault.parent.entries.some(({ key }) => key.text === meant);
  const mostSlips = written.length > 7 ? 3 : 2;
  if (!isPresent && distance(written, meant.toLowerCase()) <= mostSlips) {
    hide(fault.parent, meant, unknownAt('fault', fault.origin));
  }
}

/** What a repeated key holds is left out. A second `name` is usually a release that lost its dash. */
function markDropped(document: YamlNode, faults: readonly Fault[]): void {
  for (const each of faults) {
    if (each.kind !== 'yaml' || each.fault.kind !== 'duplicate-key') continue;
    const key = each.fault.key === 'name' ? 'releases' : each.fault.key;
    if (droppable.includes(key)) hide(document, key, unknownAt('fault', each.origin));
  }
}

function markWrongTypes(node: YamlNode, wrong: ReadonlySet<YamlNode>): void {
  if (node.kind === 'list') for (const item of node.items) markWrongTypes(item, wrong);
  if (node.kind !== 'map') return;
  for (const { key, value } of node.entries) {
    const isWrong =
      wrong.has(value) || (value.kind === 'list' && value.items.some((item) => wrong.has(item)));
    if (isWrong) hide(node, key.text, unknownAt('fault', value.origin));
    markWrongTypes(value, wrong);
  }
}
