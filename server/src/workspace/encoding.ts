// Turns the bytes of a file into text, and notes an encoding for which helmfile may refuse the
// file.
import { isUtf8 } from 'node:buffer';
import type { FileText } from '../state';

/**
 * helmfile takes a values file in UTF-16, and refuses a state file in it, so the byte-order mark
 * has to be read: it tells the decoder which to use, and the rules what to say.
 */
export function decode(bytes: Buffer): FileText {
  const utf16 = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  const text = new TextDecoder(utf16).decode(bytes);
  if (utf16) return { text, encoding: 'utf-16' };
  if (!isUtf8(bytes)) return { text, encoding: 'not-utf-8' };
  return bytes.toString('hex', 0, 3) === 'efbbbf' ? { text, encoding: 'utf-8-bom' } : { text };
}

/** An editor's text for a file, in the encoding in which the editor will save it. */
export function asSaved(text: string, onDisk: FileText | undefined): FileText {
  const encoding = onDisk?.encoding;
  const isMended = encoding === 'not-utf-8' && !text.includes('\uFFFD');
  return encoding === undefined || isMended ? { text } : { text, encoding };
}
