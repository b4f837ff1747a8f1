// Fixes that rearrange a state file's top-level keys and `---` lines.
import { syntaxOf } from '../../syntax';
import { parse } from '../../template';
import { lineAt, lineBreakOf, lineStart, nextLineStart } from '../../text/lines';
import type { Span } from '../../text/spans';
import type { Fix } from '../core/diagnostic';
import { edit } from './edits';

/** Ends the part between the two keys, at the first place where that cuts nothing off. */
export function insertPartSeparator(
  text: string,
  environments: Span,
  releases: Span,
): Fix | undefined {
  const { file } = environments;
  const syntax = syntaxOf(file, text);
  const from = syntax.linesOfEntry(environments.start).end;
  const between = text.slice(from, releases.end);
  const title = 'Start a new part with `---`';
  const nearMiss = /^---[ \t]+(#.*)$/m.exec(between);
  const lineBreak = lineBreakOf(text);
  if (nearMiss) {
    const start = from + nearMiss.index;
    const separator = `---${lineBreak}${nearMiss[1]}`;
    return { title, edits: [edit(file, start, start + nearMiss[0].length, separator)] };
  }
  const start = partStart(text, environments.start);
  const end = partEnd(text, releases.start);
  const keys = syntax.parts.flatMap(({ children }) =>
    children.filter((node) => node.key && !node.lacksColon),
  );
  const cut = [...keys, ...syntax.actions]
    .map((each) => each.start)
    .filter((at) => from <= at && at < releases.start && at === lineStart(text, at))
    .sort((a, b) => a - b)
    .map((at) => withLeadingComments(text, at))
    .find((at) => {
      const [before, after] = [text.slice(start, at), text.slice(at, end)];
      // In a part of their own, the lists of bases would be replaced rather than added to.
      return !/^bases:/m.test(before) && hasBalancedBlocks(before) && !dependsOn(after, before);
    });
  if (cut === undefined) return undefined;
  return { title, edits: [edit(file, cut, cut, `---${lineBreak}`)] };
}

/** Moves `bases` to the top of the part that holds `releases`, or `environments` to a part above. */
export function moveUp(text: string, key: Span, name: string, releases: Span): Fix | undefined {
  const lines = syntaxOf(key.file, text).linesOfEntry(key.start);
  const block = text.slice(lines.start, lines.end);
  const [start, end] = [partStart(text, key.start), partEnd(text, key.start)];
  const [before, after] = [text.slice(start, lines.start), text.slice(lines.end, end)];
  if (!hasBalancedBlocks(before) || !hasBalancedBlocks(block)) return undefined;
  if (dependsOn(block, before) || (name === 'environments' && dependsOn(after, block))) {
    return undefined;
  }
  const lineBreak = lineBreakOf(text);
  const from = Math.max(withLeadingComments(text, lines.start), start);
  const moved = text.slice(from, lines.end).trimEnd() + lineBreak;
  const target = partStart(text, releases.start);
  const insertion = name === 'environments' ? `${moved}---${lineBreak}` : moved;
  const edits =
    from === target
      ? [edit(key.file, from, lines.end, insertion)]
      : [edit(key.file, target, target, insertion), edit(key.file, from, lines.end, '')];
  return { title: `Move \`${name}\` up`, edits };
}

function partStart(text: string, offset: number): number {
  const last = [...text.slice(0, lineStart(text, offset)).matchAll(/^---$/gm)].at(-1);
  return last ? nextLineStart(text, last.index) : 0;
}

function partEnd(text: string, offset: number): number {
  const index = text.slice(offset).search(/^---$/m);
  return index < 0 ? text.length : offset + index;
}

/** Whether every template block that opens in the text closes in it. */
function hasBalancedBlocks(text: string): boolean {
  return !parse(text, '').faults.some((fault) => fault.kind === 'syntax');
}

/**
 * Whether one text uses an anchor or a variable that the other declares. Neither reaches further
 * than its part.
 */
function dependsOn(user: string, provider: string): boolean {
  const anchors = [...provider.matchAll(/[\s[,]&([\w.-]+)/g)].map((match) => `*${match[1]}`);
  const variables = [...provider.matchAll(/\$\w+(?=\s*:=)/g)].map((match) => match[0]);
  const used = new Set(user.match(/\*[\w.-]+|\$\w+/g));
  const own = new Set(user.match(/\$\w+(?=(\s*,\s*\$\w+)?\s*:=)/g));
  return [...anchors, ...variables].some((name) => used.has(name) && !own.has(name));
}

/** Moves up from a line's start over the comments that introduce it. */
function withLeadingComments(text: string, start: number): number {
  let at = start;
  while (at > 0 && lineAt(text, at - 1).startsWith('#')) at = lineStart(text, at - 1);
  return at;
}
