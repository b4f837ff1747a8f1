// Parses plain or rendered text as YAML, and decides which of the parser's faults helmfile would
// fail on.
import {
  firstActions,
  unknownInText,
  type SourceMap,
  type Unknown,
  type YamlLibrary,
} from '../../template';
import type { Origin, Range } from '../../text/spans';
import { locateIn, parseYaml, type YamlFault, type YamlNode } from '../../yaml';
import type { Fault, Rendered, Source, TextUse } from '../model';
import { markRendered, unknownAt } from '../model/marks';
import type { Settings } from '../model/options';
import { brokenSyntaxOf, lineAround, type BrokenSyntax } from './broken-syntax';

export interface ParsedSource {
  readonly source: Source;
  readonly faults: readonly Fault[];
  readonly brokenSyntax?: BrokenSyntax;
}

export function parsePlain(
  text: string,
  file: string,
  use: TextUse,
  settings: Settings,
  start = 0,
): ParsedSource {
  const parsed = parseYaml(text, locateIn(file, start), {
    ...readerFor(use, settings),
    source: `${start} ${file}`,
  });
  const source = {
    span: { file, start, end: start + text.length },
    text,
    documents: parsed.documents,
  };
  const found = faultsThatCount(parsed.faults, source, use, settings);
  const read = found.filter((fault) => !isNeverRead(fault, use));
  const action = use === 'lock' ? undefined : unquotedAction(source, read);
  if (!action)
    return {
      source,
      faults: loadFaults(source, found, use),
      brokenSyntax: brokenSyntaxOf(text, read),
    };
  const { origin, offset } = action;
  return {
    source,
    faults: [{ kind: 'template-in-plain-yaml', origin, stops: 'list', use }],
    brokenSyntax: {
      offsets: [Math.min(offset, found[0]?.start ?? 0)],
      reachesEnd: true,
      unknown: unknownAt('fault', origin),
    },
  };
}

export function parseRendered(rendered: Rendered, use: TextUse, settings: Settings): ParsedSource {
  const { text, map } = rendered.rendering;
  const { file, start, end } = rendered.template;
  const { documents, faults } = parseYaml(text, (from, to) => map.toSource(from, to), {
    ...readerFor(use, settings),
    isUnderUnknownCondition: (offset) => map.unknownConditionAt(offset) !== undefined,
  });
  const source = { span: { file, start, end }, text, rendered, documents };
  for (const document of documents) markRendered(document, text, map);

  const found = faultsThatCount(faults, source, use, settings);
  const unknownCauses = new Map(found.map((fault) => [fault, unknownCauseOf(fault, text, map)]));
  const certain = found.filter((fault) => !unknownCauses.get(fault));
  const read = found.filter((fault) => unknownCauses.get(fault) ?? !isNeverRead(fault, use));
  const brokenSyntax = brokenSyntaxOf(text, read, unknownCauses);
  return { source, faults: loadFaults(source, certain, use), brokenSyntax };
}

/** A release's values files go to Helm as they are, whatever helmfile's library is. */
function readerFor(
  use: TextUse,
  { yamlLibrary }: Settings,
): { library: YamlLibrary; lastWins?: true } {
  return use === 'release-values' ? { library: 'v3', lastWins: true } : { library: yamlLibrary };
}

/** Whether a fault is a repeated key that helmfile's library lets pass. */
export function isAllowedRepeat(fault: YamlFault, use: TextUse, library: YamlLibrary): boolean {
  if (fault.kind !== 'duplicate-key' || library === 'v3') return false;
  return library === 'v2' ? use !== 'state' : use === 'state' || fault.throughMerge === true;
}

function loadFaults(source: Source, found: readonly YamlFault[], use: TextUse): Fault[] {
  const rendered = source.rendered !== undefined;
  // Helm lets the later of two keys win. helmfile parses a release's values only to resolve `ref+`.
  const isLeftToHelm = use === 'release-values' && !source.text.includes('ref+');
  return found.map((fault): Fault => {
    const isHarmless = fault.kind === 'duplicate-key' ? isLeftToHelm : isNeverRead(fault, use);
    const stops = isHarmless ? 'nothing' : 'list';
    return { kind: 'yaml', origin: fault.origin, stops, fault, use, rendered };
  });
}

/**
 * Whether a fault lies after the end of a document. Only in a state file does helmfile read on to
 * there.
 */
function isNeverRead(fault: YamlFault, use: TextUse): boolean {
  return use !== 'state' && fault.kind === 'syntax' && fault.afterDocument === true;
}

function faultsThatCount(
  faults: readonly YamlFault[],
  source: Source,
  use: TextUse,
  settings: Settings,
) {
  // Of a file of state values, only the first document is read.
  const end = (use === 'state-values' ? source.documents[1]?.start : undefined) ?? Infinity;
  return faults.filter(
    (fault) => fault.start < end && !isAllowedRepeat(fault, use, settings.yamlLibrary),
  );
}

/**
 * The unknown that may be the whole cause of a fault, because helmfile would have had other text
 * there.
 */
function unknownCauseOf(fault: YamlFault, text: string, map: SourceMap): Unknown | undefined {
  if (fault.kind === 'limit') return undefined;
  const own = map.unknownConditionAt(fault.start);
  if (own) return own;
  if (fault.kind === 'unknown-anchor') {
    return unknownInText((text.slice(0, fault.start).match(/^[ -]*\w+/gm) ?? []).join());
  }
  if (fault.kind !== 'duplicate-key') return unknownInText(linesAround(text, fault.start));
  const firsts =
    map.unknownRegions.length > 0 ? map.toOutput(fault.first.file, fault.first.start) : [];
  return (
    unknownInText(fault.key) ??
    firsts.map(({ start }) => map.unknownConditionAt(start)).find(Boolean)
  );
}

/** The line at an offset, and the one above if that is a placeholder that may stand for any lines. */
function linesAround(text: string, offset: number): string {
  const { start, end } = lineAround(text, offset);
  const above = start > 0 ? text.slice(lineAround(text, start - 1).start, start) : '';
  const firstWord = /^[\s-]*(\w*)/.exec(above)?.[1] ?? '';
  return text.slice(start, end) + firstWord;
}

const controlWords = ['if', 'else', 'end', 'range', 'with', 'define'];

/** The action that broke a file which is not rendered, if one did. */
function unquotedAction(
  { text, span, documents }: Source,
  faults: readonly YamlFault[],
): { origin: Origin; offset: number } | undefined {
  const fault = faults.find(({ kind }) => kind === 'syntax' || kind === 'template-as-key');
  if (!fault) return undefined;
  const line = lineAround(text, fault.start);
  const leadOf = ({ start }: Range) => text.slice(lineAround(text, start).start, start);
  const actions = firstActions(text, line);
  // YAML may notice a line of control flow, a declaration or a comment only on the line after it.
  const control = [
    ...firstActions(text, lineAround(text, Math.max(0, line.start - 1))),
    ...actions,
  ].find(
    ({ first, ...range }) =>
      leadOf(range).trim() === '' &&
      (!first || first.kind === 'variable' || controlWords.includes(first.text)),
  );
  const action =
    control ??
    actions.find((range) => breaksYaml(leadOf(range), text.slice(range.start, range.end)));
  if (!action || documents.some((node) => isInBlockScalar(node, action.start))) return undefined;
  return {
    offset: action.start,
    origin: locateIn(span.file, span.start)(action.start, action.end),
  };
}

/** An action is fine in a YAML comment, and in quotes unless quotes of its own end them. */
function breaksYaml(lead: string, action: string): boolean {
  if (/(^|\s)#/.test(lead)) return false;
  return !/["']/.test(lead) || (lead.split('"').length === 2 && action.includes('"'));
}

function isInBlockScalar(node: YamlNode, offset: number): boolean {
  if (offset < node.start || offset >= node.end) return false;
  if (node.kind === 'scalar') return node.style === 'literal' || node.style === 'folded';
  const children = node.kind === 'list' ? node.items : node.entries.map(({ value }) => value);
  return children.some((child) => isInBlockScalar(child, offset));
}
