// Puts the actions, the YAML tree and the template tree of one file together, and caches them.
import { parse, type Template } from '../template';
import { lineAt, lineStart, nextLineStart } from '../text/lines';
import type { Range } from '../text/spans';
import { actionsIn, maskActions, type TemplateAction } from './actions';
import { lastNodeBefore } from './cursor';
import { descendants, readTree, type SyntaxNode } from './tree';

/** What a file's text says by itself, with nothing evaluated. */
export class Syntax {
  readonly actions: readonly TemplateAction[];
  readonly masked: string;
  readonly parts: readonly SyntaxNode[];
  private parsed?: Template;

  constructor(
    readonly file: string,
    readonly text: string,
  ) {
    this.actions = actionsIn(text);
    this.masked = maskActions(text, this.actions);
    this.parts = readTree(text, this.masked);
  }

  /**
   * The whole lines of the map entry whose key starts at an offset. Comments and actions after its
   * last value belong to it where they are indented below the key, as an `{{ end }}` often is.
   */
  linesOfEntry(keyStart: number): Range {
    const { text, parts } = this;
    const node = lastNodeBefore(parts, keyStart);
    const valueEnd = node?.start === keyStart ? node.end : keyStart;
    const next = descendants(parts).find(({ start }) => start > valueEnd)?.start ?? text.length;
    const start = lineStart(text, keyStart);
    let end = nextLineStart(text, valueEnd);
    for (let at = end; at < next; at = nextLineStart(text, at)) {
      if (lineAt(text, at).search(/\S/) > keyStart - start) end = nextLineStart(text, at);
    }
    return { start, end };
  }

  get template(): Template {
    return (this.parsed ??= parse(this.text, this.file));
  }
}

const filesKept = 64;
const recent = new Map<string, Syntax>();

/**
 * The syntax of a file. An editor asks for several features after each edit, so the files that were
 * read last are cached.
 */
export function syntaxOf(file: string, text: string): Syntax {
  const kept = recent.get(file);
  const syntax = kept?.text === text ? kept : new Syntax(file, text);
  recent.delete(file);
  recent.set(file, syntax);
  const [oldest] = recent.keys();
  if (recent.size > filesKept && oldest !== undefined) recent.delete(oldest);
  return syntax;
}
