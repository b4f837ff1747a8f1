// Turns the bytes of a file into text, and notes an encoding for which helmfile may refuse the
// file.
import { isUtf8 } from 'node:buffer';
import type { FileText } from '../state';

/** Reads bytes as an editor would, and notes how they differ from plain UTF-8. */
export function decode(bytes: Buffer): FileText {
  const [first, second, third] = bytes;
  if (first === 0xff && second === 0xfe) return utf16(bytes.subarray(2));
  if (first === 0xfe && second === 0xff)
    return utf16(Buffer.from(even(bytes.subarray(2))).swap16());
  const hasMark = first === 0xef && second === 0xbb && third === 0xbf;
  const text = bytes.toString('utf8', hasMark ? 3 : 0);
  if (!isUtf8(bytes)) return { text, encoding: 'not-utf-8' };
  return hasMark ? { text, encoding: 'utf-8-bom' } : { text };
}

/** An editor's text for a file, in the encoding in which the editor will save it. */
export function asSaved(text: string, onDisk: FileText | undefined): FileText {
  const encoding = onDisk?.encoding;
  const isMended = encoding === 'not-utf-8' && !text.includes('\uFFFD');
  return encoding === undefined || isMended ? { text } : { text, encoding };
}

function utf16(littleEndian: Buffer): FileText {
  return { text: littleEndian.toString('utf16le'), encoding: 'utf-16' };
}

function even(bytes: Buffer): Buffer {
  return bytes.subarray(0, bytes.length - (bytes.length % 2));
}
