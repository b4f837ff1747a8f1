// Links the values that the user wrote with the lines of the manifests that they made.
import type { ManifestLines, ReleaseParams } from '../../../../common/src/protocol';
import type { ValueEffect, Work } from '../../charts';
import type { KeyPath } from '../../state/schema';
import { childOf, enclosing, isAt, lastNodeBefore, pathOf, type SyntaxNode } from '../../syntax';
import { lineEnd, lineStart } from '../../text/lines';
import type { Range, Span } from '../../text/spans';
import type { Snapshot } from '../../workspace';
import { pathInValues, stepsOfSetName } from '../chart-values/position';
import type { Document } from '../documents/document';
import { findRelease, renderingOf } from './release-rendering';

/**
 * The lines that the value at an offset made, with those of all values below it. The snapshot is
 * read before the first pause, so the caller may wait at each.
 */
export function* linesMadeAt(
  document: Document,
  offset: number,
  params: ReleaseParams,
): Work<ManifestLines[]> {
  const { snapshot, file } = document;
  const entry = entryAt(document, offset);
  const rendering = entry && renderedOf(snapshot, params);
  if (!entry || !rendering) return [];
  const { node, path } = entry;
  const isWithin = (span: Span | undefined) =>
    span?.file === file && node.start <= span.start && span.start <= node.end;
  const isAround = ({ value }: ValueEffect) =>
    value.file === file && value.start <= node.start && node.start < value.end;

  const found: ManifestLines[] = [];
  for (const [index, manifest] of rendering.manifests.entries()) {
    if (!rendering.reads(manifest, path)) continue;
    yield;
    const effects = rendering.effectsOn(manifest);
    const own = effects.filter(({ key, value }) => isWithin(key) || isWithin(value));
    const lines = (own.length > 0 ? own : effects.filter(isAround)).flatMap((one) => one.lines);
    if (lines.length > 0)
      found.push({ manifest: index, lines: [...new Set(lines)].sort((a, b) => a - b) });
  }
  return found;
}

/** Of the values that touch a line, those that touch the fewest others are the most specific. */
export function valuesBehind(
  snapshot: Snapshot,
  params: ReleaseParams & { manifest: number; line: number },
): Span[] {
  const rendering = renderedOf(snapshot, params);
  const manifest = rendering?.manifests[params.manifest];
  if (!rendering || !manifest) return [];
  const effects = rendering.effectsOn(manifest).filter(({ lines }) => lines.includes(params.line));
  const fewest = Math.min(...effects.map(({ lines }) => lines.length));
  return effects
    .filter(({ lines }) => lines.length === fewest)
    .map(({ key, value }) =>
      key?.file === value.file && key.start <= value.start ? { ...key, end: value.end } : value,
    );
}

function renderedOf(snapshot: Snapshot, params: ReleaseParams) {
  const found = findRelease(snapshot, params);
  const rendering = found && renderingOf(snapshot, found);
  return rendering?.kind === 'rendered' ? rendering : undefined;
}

/**
 * The entry on the cursor's line, or the `set` item around it. The path ends before any list, since
 * a template may move the items.
 */
function entryAt(
  document: Document,
  offset: number,
): { node: SyntaxNode; path: KeyPath } | undefined {
  const { text, syntax, role } = document;
  const line: Range = { start: lineStart(text, offset), end: lineEnd(text, offset) };
  const content = line.start + Math.max(0, text.slice(line.start, line.end).search(/\S/));
  const node = lastNodeBefore(syntax.parts, Math.max(offset, content));
  if (!node?.parent || node.end < line.start) return undefined;

  const item = enclosing(node, (one) =>
    isAt(pathOf(one), 'releases|templates.*.set|setString|setTemplate.*'),
  );
  const name = role === 'state' ? childOf(item, 'name')?.value : undefined;
  const path = name
    ? stepsOfSetName(text, name).map(({ step }) => step)
    : pathInValues(document, pathOf(node));
  if (!path) return undefined;
  const list = path.findIndex((step) => typeof step === 'number');
  return { node: (name && item) || node, path: list < 0 ? path : path.slice(0, list) };
}
