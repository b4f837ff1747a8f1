// Finds the `ref+sops://` and `ref+file://` references of a file. The path leads to the file, and each
// key after it to that key.
import {
  entriesAlong,
  fileReferencesIn,
  hasFileReference,
  readSecretsFile,
  referringScalars,
  resolveFrom,
  type FileReference,
} from '../../state';
import { actionsIn } from '../../syntax';
import type { Range, Span } from '../../text/spans';
import type { Snapshot } from '../../workspace';
import { unquoted } from '../documents/places';
import { usagesIn, type LoadedState } from '../documents/usages';
import type { Reference, ReferenceFinder } from './names';

/** A reference, and where each of its pieces is written, if anywhere. */
type Placed = [FileReference, (piece: Range) => Span | undefined];

export const referencedFiles: ReferenceFinder = (snapshot, loaded, file) =>
  existingIn(snapshot, loaded, file).flatMap(({ reference, place, target }) =>
    referenceTo(place(reference.path), { file: target, start: 0, end: 0 }),
  );

export const referencedKeys: ReferenceFinder = (snapshot, loaded, file) =>
  existingIn(snapshot, loaded, file).flatMap(({ reference, place, target }) => {
    const entries = entriesAlong(reference, readSecretsFile(loaded.load, target)?.documents[0]);
    return reference.keys.flatMap((piece, index) => {
      const key = entries[index]?.key;
      return key ? referenceTo(place(piece), unquoted(snapshot, key.origin)) : [];
    });
  });

function referenceTo(span: Span | undefined, target: Span): Reference[] {
  return span ? [{ span, targets: [target] }] : [];
}

function existingIn(snapshot: Snapshot, loaded: LoadedState, file: string | undefined) {
  if (file !== undefined && !hasFileReference(snapshot.text(file) ?? '')) return [];
  const sources = usagesIn(loaded).map(({ source }) => source);
  const files = file === undefined ? new Set(sources.map(({ span }) => span.file)) : [file];
  const written = [...files].flatMap((each) => writtenIn(each, snapshot.text(each) ?? ''));
  // Only a render tells where a path that holds an action leads.
  const rendered = sources.flatMap(({ span, text, documents, rendered: render }) =>
    render && span.file === (file ?? span.file) && hasFileReference(text)
      ? documents
          .flatMap((document) => referringScalars(document))
          .flatMap(({ node }) => madeAt(snapshot, node.text, node.origin))
      : [],
  );
  return [...written, ...rendered].flatMap(([reference, place]) => {
    const target = resolveFrom(snapshot.files, loaded.state.cwd, reference.path.text);
    return snapshot.files.stat(target) === 'file' ? { reference, place, target } : [];
  });
}

/** Goes by the text alone, so that it also finds those in a string of an action or a branch not taken. */
function writtenIn(file: string, text: string): Placed[] {
  if (!hasFileReference(text)) return [];
  // Quotes and brackets of YAML or of a template end a reference, which vals never gets to see.
  const bare = text.replace(/["'`,\]})\r]/g, ' ');
  return fileReferencesIn(bare).map((reference) => [
    reference,
    ({ start, end }) => ({ file, start, end }),
  ]);
}

/** A reference whose path a template makes. What follows its last action is as it is written. */
function madeAt(snapshot: Snapshot, value: string, origin: Span): Placed[] {
  const { file, start, end } = unquoted(snapshot, origin);
  const source = snapshot.text(file)?.slice(start, end) ?? '';
  const [reference, another] = fileReferencesIn(value);
  const last = actionsIn(source).at(-1);
  if (!reference || another || !last || source.includes(reference.text)) return [];
  if (!source.startsWith(value.slice(0, reference.path.start))) return [];
  const shift = end - value.length;
  const place = (piece: Range) => {
    const to = Math.min(Math.max(piece.end + shift, start + last.end), end);
    if (piece === reference.path) return { file, start: start + piece.start, end: to };
    const from = piece.start + shift;
    return from >= start + last.end ? { file, start: from, end: to } : undefined;
  };
  return [[reference, place]];
}
