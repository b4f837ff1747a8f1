// Makes the edits that keep written paths leading to their files, when files or folders move.
import { groupBy } from '../../../../common/src/collections';
import type { TextEdit } from '../../rules';
import { resolveFrom } from '../../state';
import { actionsIn, lastNodeBefore, maskActions } from '../../syntax';
import { folderOf, isInside, nameOf, relativePath, resolvePath } from '../../text/paths';
import { placeKey, type Span } from '../../text/spans';
import type { Snapshot } from '../../workspace';
import { movedPath, type FileMove } from '../documents/changed-files';
import { syntaxIn } from '../documents/document';
import { textAt } from '../documents/places';
import { writtenPaths, type WrittenPath } from './written-paths';

/** A path in a base that its states would need changed in different ways is left as it is. */
export function pathEdits(snapshot: Snapshot, moves: readonly FileMove[]): TextEdit[] {
  if (moves.length === 0) return [];
  const places = groupBy(writtenPaths(snapshot), ({ span }) => placeKey(span));
  return [...places.values()].flatMap((uses) => {
    const [text, another] = new Set(uses.map((path) => rewritten(snapshot, path, moves)));
    const span = uses[0]?.span;
    if (!span || text === undefined || another !== undefined) return [];
    return text === textAt(snapshot, span) ? [] : spelled(snapshot, span, text);
  });
}

/** Of a glob or a template, only the fixed folders before it and the fixed name after it can change. */
function rewritten(snapshot: Snapshot, path: WrittenPath, moves: readonly FileMove[]): string {
  const { base, anchor, isDoubtful, found = [] } = path;
  const text = textAt(snapshot, path.span);
  const masked = maskActions(text, actionsIn(text), '*');
  if (text === '' || /:\/\/|::/.test(masked)) return text;
  const open = masked.search(/[*?[]/);
  const head = open < 0 ? text : text.slice(0, masked.lastIndexOf('/', open) + 1);
  const target = resolveFrom(snapshot.files, base, head || '.');
  if (found.some((file) => !isInside(file, target))) return text;
  // What is computed from its first letter on may be absolute, or an address.
  const needsProof = isDoubtful === true || open === 0;
  const exists = found.length > 0 || (head !== '' && snapshot.files.stat(target) !== 'missing');
  if (needsProof && !exists) return text;

  let rest = text.slice(head.length);
  let wanted = movedPath(moves, target);
  const moved = found.map((file) => ({ from: file, to: movedPath(moves, file) }));
  if (open >= 0) {
    const name = agreed(moved.map(({ to }) => nameOf(to)));
    const isFixed = !/[*?[]/.test(nameOf(masked));
    if (isFixed && name) rest = rest.slice(0, -nameOf(masked).length) + name;
    // All that it finds may have gone to another folder, while the folder itself stays.
    const homes = moved.map(({ from, to }) => {
      const below = from.slice(target.length, isFixed ? -nameOf(from).length : undefined);
      const own = isFixed ? to.slice(0, -nameOf(to).length) : to;
      return own.endsWith(below) ? own.slice(0, own.length - below.length) : undefined;
    });
    wanted = agreed(homes) ?? wanted;
  }

  const start = anchor ? folderOf(movedPath(moves, anchor)) : movedPath(moves, base);
  const isRight = wanted === (start === base ? target : resolvePath(start, head || '.'));
  if (isRight) return head + rest;
  const relative = /^(\/|[a-z]:)/i.test(head) ? wanted : relativePath(start, wanted);
  const isBare = !/^(\.\.(\/|$)|\/|[a-z]:)/i.test(relative);
  const lead = isBare && (head.startsWith('./') || (isDoubtful && head.includes('/'))) ? './' : '';
  const slash = relative !== '' && (open >= 0 || head.endsWith('/')) ? '/' : '';
  return lead + relative + slash + rest || '.';
}

function agreed<Item>(items: readonly Item[]): Item | undefined {
  return new Set(items).size === 1 ? items[0] : undefined;
}

/** A new name may hold signs that mean something to YAML. Where quotes cannot help, there is no edit. */
function spelled(snapshot: Snapshot, span: Span, text: string): TextEdit[] {
  const signs = (path: string) => path.match(/[^\p{L}\p{N}_./+ -]|^[ -]/gu)?.join('') ?? '';
  if (signs(text) === signs(textAt(snapshot, span))) return [{ span, text }];
  const { parts, text: whole } = syntaxIn(snapshot, span.file);
  const scalar = lastNodeBefore(parts, span.start)?.value;
  if (scalar?.start === span.start && scalar.end === span.end && !scalar.quoted)
    return [{ span, text: `'${text.replaceAll("'", "''")}'` }];
  const quote = whole.charAt(span.start - 1);
  if (quote === "'") return [{ span, text: text.replaceAll("'", "''") }];
  return quote === '"' && !/["\\]/.test(text) ? [{ span, text }] : [];
}
