// Reads what the comments of a chart's `values.yaml` say of a key. They may be written for
// helm-docs (`# -- text`), for Bitnami's generator (`## @param path text`), or only for people.
import type { KeyPath } from '../../state/schema';
import { lineAt, lineEnd, lineStart } from '../../text/lines';
import type { YamlEntry } from '../../yaml';

/** A comment that names its key by the whole path, and so may stand anywhere. */
const naming = /^(?:@(?:param|extra) +(\S+)(?: +\[[^\]]*\])?|([\w.[\]"/-]+) +--(?= ))(.*)/;
/** A line that is meant for a tool, or that only rules off a section. */
const noise = /^@(?!default\b)\w+|^[-=#*_~ ]{4,}$|^yaml-language-server:/;
const commentLine = /^\s*#/;

export class Comments {
  private readonly named = new Map<string, string[]>();

  constructor(private readonly text: string) {
    let open: string[] | undefined;
    for (const line of text.split('\n')) {
      const words = commentLine.test(line) ? withoutSign(line) : undefined;
      const [, param, documented, rest = ''] = naming.exec(words ?? '') ?? [];
      const path = param ?? documented;
      if (path) this.named.set(path.replaceAll('"', ''), (open = [rest.trim()]));
      else if (words === undefined || /^(@(?!default\b)|-- )/.test(words)) open = undefined;
      else open?.push(words);
    }
  }

  /** Plain text, line by line. `path` ends with the key. */
  on(path: KeyPath, entry: YamlEntry): string | undefined {
    const dotted = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
    const named = this.named.get(dotted.join('').slice(1));
    const lines = [...(named ?? this.above(entry.key.start)), ...this.beside(entry)]
      .filter((line) => !noise.test(line))
      .map((line) => line.replace(/^@default *(--|:)? */, '\nIn effect by default: '));
    return lines.join('\n').trim() || undefined;
  }

  private above(offset: number): string[] {
    const { text } = this;
    let start = lineStart(text, offset);
    const column = offset - start;
    if (text.slice(start, offset).trim()) return [];
    const block: string[] = [];
    let before = '';
    for (; start > 0; start = lineStart(text, start - 1)) {
      before = lineAt(text, start - 1);
      // A comment that is indented further belongs to the entry before.
      if (!commentLine.test(before) || before.indexOf('#') > column) break;
      block.unshift(withoutSign(before));
    }
    const lines = withoutSchema(block);
    const marked = lines.findLastIndex((line) => /^--( |$)/.test(line));
    if (marked >= 0)
      return lines.slice(marked).map((line) => line.replace(/^--( +\([\w/ ,|]+\))? */, ''));
    // What follows the name of another key is about that one.
    const foreign = lines.findIndex((line) => naming.test(line));
    const own = foreign < 0 ? lines : lines.slice(0, foreign);
    // Right below an empty value, an example shows what could stand there.
    if (!/:\s*(\{\}|\[\]|""|''|~|null)?\s*$/.test(before) || before.search(/\S/) < column)
      return own;
    const prose = own.findIndex((line) => line && !looksLikeYaml(line));
    return prose < 0 ? [] : own.slice(prose);
  }

  private beside({ key, value }: YamlEntry): string[] {
    const end = lineEnd(this.text, key.end);
    const from = value.end > key.end && value.start < end ? value.end : key.end;
    const [, words] = /\s#+ *(?:-- )?(.*)/.exec(this.text.slice(from, end)) ?? [];
    return words ? ['', words] : [];
  }
}

/** Whether a line of a comment is part of an example, and no sentence. */
export function looksLikeYaml(line: string): boolean {
  if (/^\s*(refs?|see|note|e\.g\.?|i\.e\.?|examples?|https?):/i.test(line)) return false;
  return /^\s*(- +\S+$|(- +)?[a-z][\w./-]*:( +\S+| +[[{"'].*)?$)|^ {2,}(- +)?\S+:( |$)/.test(line);
}

function withoutSign(line: string): string {
  return line.replace(/^\s*#+ ?/, '').trimEnd();
}

/** helm-schema takes what stands between two such lines for the key's schema. */
function withoutSchema(lines: string[]): string[] {
  const [first, last] = [lines.indexOf('@schema'), lines.lastIndexOf('@schema')];
  return first < 0 ? lines : lines.toSpliced(first, last - first + 1);
}
