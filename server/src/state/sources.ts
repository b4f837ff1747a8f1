// Text to YAML documents, through a template where there is one.
import { unknownInText, type SourceMap, type Unknown } from '../template';
import type { Origin, Span } from '../text/spans';
import { locateIn, parseYaml, type YamlFault, type YamlNode } from '../yaml';
import { damageOf, lineAround, type Damage } from './damage';
import type { Fault, Use } from './faults';
import { markRendered } from './marks';
import type { Rendered, Source } from './model';
import type { Settings } from './options';
import { unknownAt } from './unknowns';

export interface Parsed {
  readonly source: Source;
  readonly faults: readonly Fault[];
  readonly damage?: Damage;
}

export function parsePlain(text: string, span: Span, use: Use, settings: Settings): Parsed {
  const parsed = parseYaml(text, locateIn(span.file, span.start));
  const source = { span, text, documents: parsed.documents };
  const found = faultsThatCount(parsed.faults, source, use, settings);
  const read = found.filter((fault) => !isNeverRead(fault, use));
  const action = use === 'lock' ? undefined : unquotedAction(source, read);
  if (!action) return withFaults(source, found, use);
  const { origin, offset } = action;
  return {
    source,
    faults: [{ kind: 'template-in-plain-yaml', origin, stops: 'list', use }],
    damage: {
      offsets: [Math.min(offset, found[0]?.start ?? 0)],
      isLasting: true,
      unknown: unknownAt('fault', origin),
    },
  };
}

export function parseRendered(rendered: Rendered, use: Use, settings: Settings): Parsed {
  const { text, map } = rendered.rendering;
  const { file, start, end } = rendered.template;
  const { documents, faults } = parseYaml(
    text,
    (from, to) => map.toSource(from, to),
    (offset) => map.maybeAt(offset) !== undefined,
  );
  const source = { span: { file, start, end }, text, rendered, documents };
  for (const document of documents) markRendered(document, text, map);

  const found = faultsThatCount(faults, source, use, settings);
  const excuses = new Map(found.map((fault) => [fault, excuseFor(fault, text, map)]));
  const certain = found.filter((fault) => !excuses.get(fault));
  const read = found.filter((fault) => excuses.get(fault) ?? !isNeverRead(fault, use));
  return { ...withFaults(source, certain, use), damage: damageOf(source.text, read, excuses) };
}

function withFaults(source: Source, found: readonly YamlFault[], use: Use): Parsed {
  const rendered = source.rendered !== undefined;
  // Helm lets the later of two keys win. helmfile parses a release's values only to resolve `ref+`.
  const isLeftToHelm = use === 'release-values' && !source.text.includes('ref+');
  const faults = found.map((fault): Fault => {
    const isHarmless = fault.kind === 'duplicate-key' ? isLeftToHelm : isNeverRead(fault, use);
    const stops = isHarmless ? 'nothing' : 'list';
    return { kind: 'yaml', origin: fault.origin, stops, fault, use, rendered };
  });
  const read = found.filter((fault) => !isNeverRead(fault, use));
  return { source, faults, damage: damageOf(source.text, read) };
}

/** Only in a state file does the parser go on to what follows a document's end. */
function isNeverRead(fault: YamlFault, use: Use): boolean {
  return use !== 'state' && fault.kind === 'syntax' && fault.afterDocument === true;
}

function faultsThatCount(
  faults: readonly YamlFault[],
  source: Source,
  use: Use,
  settings: Settings,
) {
  // Of a file of state values, only the first document is read.
  const end = (use === 'state-values' ? source.documents[1]?.start : undefined) ?? Infinity;
  const isAllowed = (fault: YamlFault) =>
    settings.usesYamlV2 &&
    fault.kind === 'duplicate-key' &&
    (fault.key === '<<' || use !== 'state');
  return faults.filter((fault) => fault.start < end && !isAllowed(fault));
}

/** The unknown that may be all that is wrong: helmfile would have had other text here. */
function excuseFor(fault: YamlFault, text: string, map: SourceMap): Unknown | undefined {
  if (fault.kind === 'limit') return undefined;
  const own = map.maybeAt(fault.start);
  if (own) return own;
  if (fault.kind === 'unknown-anchor') {
    return unknownInText((text.slice(0, fault.start).match(/^[ -]*\w+/gm) ?? []).join());
  }
  if (fault.kind !== 'duplicate-key') return unknownInText(linesAround(text, fault.start));
  const firsts = map.maybes.length > 0 ? map.toOutput(fault.first.file, fault.first.start) : [];
  return unknownInText(fault.key) ?? firsts.map(({ start }) => map.maybeAt(start)).find(Boolean);
}

/** The line at an offset, and the one above if that is a placeholder that may stand for any lines. */
function linesAround(text: string, offset: number): string {
  const { start, end } = lineAround(text, offset);
  const above = start > 0 ? text.slice(lineAround(text, start - 1).start, start) : '';
  const firstWord = /^[\s-]*(\w*)/.exec(above)?.[1] ?? '';
  return text.slice(start, end) + firstWord;
}

const controlLine = /^[ \t]*(?=\{\{-?\s*(?:(?:if|else|end|range|with|define)\b|\$|\/\*))/m;

/** The action that broke a file which is not rendered, if one did. */
function unquotedAction(
  { text, span, documents }: Source,
  faults: readonly YamlFault[],
): { origin: Origin; offset: number } | undefined {
  const fault = faults.find(({ kind }) => kind === 'syntax' || kind === 'template-as-key');
  if (!fault) return undefined;
  const line = lineAround(text, fault.start);
  // A parser may notice a line of control flow only some lines later.
  const before = text.slice(lineAround(text, Math.max(0, line.start - 1)).start, line.end);
  const control = controlLine.exec(before);
  const onLine = text.slice(line.start, line.end).replace(/(^|\s)#.*/, '');
  let offset = control ? line.end - before.length + control.index + control[0].length : -1;
  // In quotes an action is fine, unless quotes of its own end them.
  const unquoted = /^[^"']*?(?=\{\{)|^[^"]*"[^"]*?(?=\{\{[^}]*")/.exec(onLine);
  if (offset < 0 && unquoted) offset = line.start + unquoted[0].length;
  if (offset < 0 || documents.some((node) => isInBlockScalar(node, offset))) return undefined;
  const close = text.indexOf('}}', offset);
  const end = Math.min(close < 0 ? Infinity : close + 2, lineAround(text, offset).end);
  return { offset, origin: { file: span.file, start: span.start + offset, end: span.start + end } };
}

function isInBlockScalar(node: YamlNode, offset: number): boolean {
  if (offset < node.start || offset >= node.end) return false;
  if (node.kind === 'scalar') return node.style === 'literal' || node.style === 'folded';
  const children = node.kind === 'list' ? node.items : node.entries.map(({ value }) => value);
  return children.some((child) => isInBlockScalar(child, offset));
}
