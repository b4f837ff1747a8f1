// Fixes that rearrange a state file's top-level keys and `---` lines.
import { parse } from '../../template';
import type { Span } from '../../text/spans';
import type { Fix } from '../diagnostic';
import { lineBreakOf, lineStart, nextLineStart } from '../lines';
import { entryLines, withLeadingComments } from './blocks';
import { edit } from './tokens';

/** Ends the part between the two keys, at the first place where that cuts nothing off. */
export function separate(text: string, environments: Span, releases: Span): Fix | undefined {
  const { file } = environments;
  const from = entryLines(text, environments).end;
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
  const cut = [...between.matchAll(/^([A-Za-z]+:|\{\{)/gm)]
    .map((line) => withLeadingComments(text, from + line.index))
    .find((at) => {
      const [before, after] = [text.slice(start, at), text.slice(at, end)];
      // In a part of their own, the lists of bases would be replaced rather than added to.
      return !/^bases:/m.test(before) && isWhole(before) && !dependsOn(after, before);
    });
  if (cut === undefined) return undefined;
  return { title, edits: [edit(file, cut, cut, `---${lineBreak}`)] };
}

/** Moves `bases` to the top of the part that holds `releases`, or `environments` to a part above. */
export function moveUp(text: string, key: Span, name: string, releases: Span): Fix | undefined {
  const lines = entryLines(text, key);
  const block = text.slice(lines.start, lines.end);
  const [start, end] = [partStart(text, key.start), partEnd(text, key.start)];
  const [before, after] = [text.slice(start, lines.start), text.slice(lines.end, end)];
  if (!isWhole(before) || !isWhole(block)) return undefined;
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
function isWhole(text: string): boolean {
  return !parse(text, '').faults.some((fault) => fault.kind === 'syntax');
}

/** Anchors and template variables reach no further than their part. */
function dependsOn(user: string, provider: string): boolean {
  const anchors = [...provider.matchAll(/[\s[,]&([\w.-]+)/g)].map((match) => `*${match[1]}`);
  const variables = [...provider.matchAll(/\$\w+(?=\s*:=)/g)].map((match) => match[0]);
  const used = new Set(user.match(/\*[\w.-]+|\$\w+/g));
  const own = new Set(user.match(/\$\w+(?=(\s*,\s*\$\w+)?\s*:=)/g));
  return [...anchors, ...variables].some((name) => used.has(name) && !own.has(name));
}
