// Reads the `ref+sops://` and `ref+file://` references in values, as helmfile's library vals does.
import { unknownInText } from '../../template';
import type { Range } from '../../text/spans';
import { entryOf, type YamlEntry, type YamlNode, type YamlScalar } from '../../yaml';
import { unknownConditionOnEntry, unknownConditionOnItem } from '../model/marks';

/** A piece of a reference. The range is in the text that was read, and `text` is decoded. */
export interface ReferencePiece extends Range {
  readonly text: string;
}

/** A reference to a local file. The range takes in all of it, and `text` is as it is written. */
export interface FileReference extends ReferencePiece {
  readonly scheme: 'sops' | 'file';
  /** It starts from helmfile's working folder. */
  readonly path: ReferencePiece;
  /** The keys after `#`. Without any, the reference gives the whole file as a text. */
  readonly keys: readonly ReferencePiece[];
  /** What `?format=` says, if anything. */
  readonly format: string | undefined;
}

/** vals ends a reference at a plus sign, a space or a line break, and drops a last comma or quote. */
const reference = /(?:secret)?ref\+([^+:\s]*):\/\/([^+\n ]+[^+\n ",])(\+[a-z\d]+:\/\/)?/dg;

/** This is cheap enough to ask of every text. */
export function hasFileReference(text: string): boolean {
  // A search is quickest for a rare first character.
  return text.includes('+') && (text.includes('ref+sops://') || text.includes('ref+file://'));
}

/** Leaves out those whose file cannot be told. */
export function fileReferencesIn(text: string): FileReference[] {
  if (!hasFileReference(text)) return [];
  return [...text.matchAll(reference)].flatMap((match): FileReference | [] => {
    const [, scheme, address = '', next] = match;
    const [start = 0, end = 0] = match.indices?.[2] ?? [];
    const [, path = '', query = '', hash = '', fragment = ''] =
      /^([^?#]*)([^#]*)(#\/?)?(.*)$/.exec(address) ?? [];
    const options = new URLSearchParams(query);
    const holdsAnother = next !== undefined && address.endsWith('ref');
    if ((scheme !== 'sops' && scheme !== 'file') || holdsAnother || !isKnownPiece(path + query))
      return [];
    if (path === '' || options.get('key_type') === 'base64') return [];

    const keys: ReferencePiece[] = [];
    let at = start + path.length + query.length + hash.length;
    for (const key of fragment ? fragment.split('/') : []) {
      keys.push(pieceAt(key, at));
      at += key.length + 1;
    }
    const format = options.get('format') ?? undefined;
    const whole = { start: match.index, end, text: text.slice(match.index, end) };
    return { ...whole, scheme, format, path: pieceAt(path, start), keys };
  });
}

/** Whether a piece of a reference is free of unknowns, and of actions that are yet to be rendered. */
export function isKnownPiece(text: string): boolean {
  return !unknownInText(text) && !text.includes('{{');
}

function pieceAt(written: string, start: number): ReferencePiece {
  const end = start + written.length;
  try {
    return { text: decodeURIComponent(written), start, end };
  } catch {
    return { text: written, start, end };
  }
}

export interface ReferringScalar {
  readonly node: YamlScalar;
  /** False under an unknown condition, where helmfile may never see it. */
  readonly isCertain: boolean;
}

/** The values and keys at or below a node that hold a reference to a file. */
export function referringScalars(node: YamlNode, isCertain = true): ReferringScalar[] {
  if (node.kind === 'scalar') return hasFileReference(node.text) ? [{ node, isCertain }] : [];
  if (node.kind === 'list')
    return node.items.flatMap((item) =>
      referringScalars(item, isCertain && !unknownConditionOnItem(item)),
    );
  return node.entries.flatMap(({ key, value }) =>
    (value.kind === 'map' ? [key, value] : [value]).flatMap((each) =>
      referringScalars(each, isCertain && !unknownConditionOnEntry(value)),
    ),
  );
}

/** The entries that the keys of a reference lead through, as far as they are there. */
export function entriesAlong(
  { scheme, keys }: FileReference,
  document: YamlNode | undefined,
): YamlEntry[] {
  const entries: YamlEntry[] = [];
  for (const { text } of keys) {
    // sops takes its own key out as it decrypts.
    if (scheme === 'sops' && entries.length === 0 && text === 'sops') break;
    const entry = entryOf(entries.at(-1)?.value ?? document, text);
    if (!entry) break;
    entries.push(entry);
  }
  return entries;
}
