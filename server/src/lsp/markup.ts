// Gives Markdown to a client that has declared it, and the same text without markup to any other.
import { MarkupKind, type MarkupContent } from 'vscode-languageserver/node';

/** `formats` are those that the client declares for this use, its favourite first. */
export function markupFor(
  formats: readonly MarkupKind[] | undefined,
): (markdown: string) => MarkupContent {
  const kind = formats?.find((one) => MarkupKind.is(one)) ?? MarkupKind.PlainText;
  return (markdown) => ({
    kind,
    value: kind === MarkupKind.Markdown ? markdown : plainText(markdown),
  });
}

const codeBlock = /^(`{3,})\w*\n([^]*?)\n\1$/gm;
const tableRow = /^\| (.*) \|$/;
const inline = /\\([!-/:-@[-`{-~])|(`+)(.+?)(?<!`)\2(?!`)|\[((?:\\.|[^\\\]])*)\]\([^)]*\)|\*\*/g;

/** It knows only the Markdown that `features/display/markdown.ts` writes. Code keeps every character. */
export function plainText(markdown: string): string {
  // Splitting gives prose, a fence and its code in turn.
  const converters = [
    (prose: string) => prose.split('\n').flatMap(plainLine).join('\n'),
    () => '',
    String,
  ];
  return markdown
    .split(codeBlock)
    .map((piece, index) => converters[index % converters.length]?.(piece))
    .join('');
}

function plainLine(line: string): string[] {
  const cells = tableRow.exec(line)?.[1]?.split(' | ');
  if (!cells) return [plainInline(line)];
  if (cells.every((cell) => cell === ':--')) return [];
  return [cells.map((cell) => plainInline(cell.replaceAll('\\|', '|'))).join(' | ')];
}

function plainInline(text: string): string {
  return text.replace(
    inline,
    (_, escaped?: string, fence?: string, code?: string, label?: string) => {
      if (code !== undefined) return fence === '`' ? code : code.replace(/^ (.*) $/, '$1');
      return escaped ?? plainInline(label ?? '');
    },
  );
}
