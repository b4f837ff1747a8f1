// Writes the document that shows a file after rendering, with mappings back to its source.
import { distinctBy } from '../../../../common/src/collections';
import type { RenderedState } from '../../../../common/src/protocol';
import { maskText } from '../../../../common/src/secrets';
import type { Source } from '../../state';
import { replacePlaceholders } from '../../template';
import type { Span } from '../../text/spans';
import { syntaxIn, type Document } from '../documents/document';
import { isSecretPlace, shownName } from '../documents/secrets';
import { everyUsageOf } from '../documents/usages';

/** A stretch of the output, and the source that made it. */
interface Segment {
  readonly text: string;
  readonly source?: Span;
}

/**
 * The file as helmfile reads it in the selected environment. One that is read several times, as a
 * values template is for each release, shows each different result under a comment.
 */
export function renderedState(document: Document): RenderedState | undefined {
  if (document.role === 'partial') return undefined;
  const readings = new Map<object, { title: string; segments: Segment[] }>();
  for (const { source, state, release } of everyUsageOf(document)) {
    const reading = readings.get(release ?? state);
    const segments = segmentsOf(document, source);
    const title = release ? `For the release ${shownName(release)}` : 'Included again';
    if (reading)
      reading.segments = reading.segments.concat(separated(reading.segments, ''), segments);
    else readings.set(release ?? state, { title, segments });
  }
  const textOf = (segments: Segment[]) => segments.map(({ text }) => text).join('');
  const different = distinctBy(readings.values(), ({ segments }) => textOf(segments));
  if (different.length === 0) return undefined;

  const all: Segment[] = [];
  for (const [index, { title, segments }] of different.entries()) {
    const comment = `# ${title.replace(/\s+/g, ' ')}\n`;
    if (index > 0) all.push(...separated(all, comment));
    else if (different.length > 1 && document.role === 'values') all.push({ text: comment });
    for (const segment of segments) all.push(segment);
  }
  let end = 0;
  const mappings = all.flatMap(({ text, source }) => {
    const start = end;
    end += text.length;
    return source && text ? [{ start, end, source: document.snapshot.place(source) }] : [];
  });
  return { text: textOf(all), mappings };
}

function separated(before: readonly Segment[], comment: string): Segment[] {
  const last = before.findLast(({ text }) => text !== '')?.text ?? '\n';
  return [{ text: `${last.endsWith('\n') ? '' : '\n'}---\n${comment}` }];
}

function segmentsOf({ snapshot }: Document, { span, text, rendered }: Source): Segment[] {
  if (!rendered) return byLine(text, span);
  const { text: output, map } = rendered.rendering;
  return map.pieces.flatMap(({ start, end, source, literal, sensitive }) => {
    const piece = output.slice(start, end);
    const secret =
      sensitive || (!literal && isSecretPlace(syntaxIn(snapshot, source.file), source.start));
    // `toYaml` maps each key to where it is written. The key itself is no secret.
    const key = /^[\s-]*([\w./-]+):\s*$/.exec(piece)?.[1];
    const isKey = key !== undefined && snapshot.text(source.file)?.startsWith(key, source.start);
    if (secret && !isKey && /[^\s:-]/.test(piece)) return { text: masked(piece), source };
    return literal ? byLine(piece, source) : { text: replacePlaceholders(piece), source };
  });
}

/**
 * Cuts literal text into lines. With one mapping for each line, a client can match places without
 * knowing which text is literal.
 */
function byLine(text: string, { file, start }: Span): Segment[] {
  return [...text.matchAll(/[^\n]*\n|[^\n]+/g)].map(({ 0: line, index }) => ({
    text: line,
    source: { file, start: start + index, end: start + index + line.length },
  }));
}

/**
 * Masks the output of an action. Output of several lines keeps its indentation and keys, so that
 * the YAML keeps its shape.
 */
function masked(text: string): string {
  const shape = text.trim().includes('\n')
    ? /^(\s*(?:- )*(?:[\w./-]+:(?: |$))?)(.*)$/
    : /^(\s*)(.*)$/;
  return text.replace(/[^\r\n]+/g, (line) =>
    line.replace(shape, (_, kept: string, rest: string) => kept + (rest && maskText)),
  );
}
