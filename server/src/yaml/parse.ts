// The way in to this layer: cuts a text into pieces, parses those that are new, and links them into
// documents.
import { parseInPieces } from './cut';
import { mostFaults } from './faults';
import { Linker, type LinkOptions } from './link';
import type { Locate, ParsedYaml, YamlFault } from './nodes';
import { lineEnd, shiftFaults, syntaxFault, type SyntaxFault } from './syntax';

interface ParseOptions extends LinkOptions {
  /** Set for a text that nobody edits, whose pieces are not worth remembering. */
  readonly isReadOnce?: boolean;
  /** A top-level key whose value has to be valid, but is not needed. It may come back as null. */
  readonly unread?: string;
  /** Names a text that is edited, and all that `locate` depends on. What lies above an edit then keeps its nodes. */
  readonly source?: string;
}

/** Reads YAML as helmfile's library does. Pieces of text that were seen before are not parsed again. */
export function parseYaml(text: string, locate: Locate, options: ParseOptions = {}): ParsedYaml {
  const skipped = text.startsWith('\uFEFF') ? 1 : 0;
  const body = text.slice(skipped).replace(/\r(?!\n)/g, '\n');
  const control = body.search(/[^\t\n\r -~\x85\xA0-\uFFFD]/);
  // The lexer uses some control characters as marks of its own.
  const printable = control < 0 ? body : body.replace(/[^\t\n\r -\uFFFF]/g, '?');
  const parsed = parseInPieces(printable, options.isReadOnce, options.unread);

  const link = (source?: string) => {
    const linker = new Linker(locate, options, source);
    const documents = parsed.roots.map(({ node, shift }) => linker.link(node, shift + skipped));
    return { linker, documents };
  };
  // The nodes around a fault get marks, which must not last into the next edit.
  const { source, library, lastWins } = options;
  const isSound = source !== undefined && control < 0 && parsed.faults.length === 0;
  const reused = isSound ? link(`${library} ${lastWins} ${source}`) : undefined;
  const { linker, documents } = reused?.linker.faults.length === 0 ? reused : link();
  const found = control < 0 ? parsed.faults : [controlFault(body, control)];
  const broken = shiftFaults(found.slice(0, mostFaults), skipped).map((fault): YamlFault => ({
    ...fault,
    message: fault.message + hintAt(text, fault.start),
    origin: locate(fault.start, fault.end),
  }));
  // What was recovered from broken syntax may well look like a duplicate or lack an anchor.
  const linked = linker.faults.filter(
    (fault) => broken.length === 0 || fault.kind === 'limit' || isSoundDuplicate(fault, broken),
  );
  const faults = [...broken, ...linked.slice(0, mostFaults)].sort((a, b) => a.start - b.start);
  return { documents, faults };
}

/** Text pasted from a web page or a chat has blanks that only look like spaces. */
function hintAt(text: string, offset: number): string {
  const line = text.slice(text.lastIndexOf('\n', offset) + 1, lineEnd(text, offset));
  const hasLookalike = /(?:^ *|[:-])[\xA0\u2000-\u200B\u202F\u3000]/.test(line);
  return hasLookalike
    ? ' The line has a no-break or other special space, which YAML takes for a letter.'
    : '';
}

function isSoundDuplicate(fault: YamlFault, broken: readonly YamlFault[]): boolean {
  return fault.kind === 'duplicate-key' && broken.every(({ start }) => fault.end < start);
}

function controlFault(text: string, offset: number): SyntaxFault {
  if (/^[^]?\0[^]\0/.test(text)) {
    return syntaxFault('This looks like UTF-16 with no byte-order mark. Save it as UTF-8.', offset);
  }
  const code = text.charCodeAt(offset).toString(16).toUpperCase().padStart(4, '0');
  return syntaxFault(`YAML does not allow the control character U+${code}.`, offset);
}
