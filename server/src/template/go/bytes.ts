// Go's strings are bytes. A byte that is not valid UTF-8 is kept here as a lone low surrogate.

const strayBytePattern = /[\udc80-\udcff]/u;
const validRun =
  /((?:[^\x80-\xff]|[\xc2-\xdf][\x80-\xbf]|\xe0[\xa0-\xbf][\x80-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]{2}|\xed[\x80-\x9f][\x80-\xbf]|\xf0[\x90-\xbf][\x80-\xbf]{2}|[\xf1-\xf3][\x80-\xbf]{3}|\xf4[\x80-\x8f][\x80-\xbf]{2}){1,1000})|[^]/g;

export const hasStrayBytes = (text: string): boolean => strayBytePattern.test(text);

/** The byte that a character stands for, if it is no real character. */
export function strayByte(character: string): number | undefined {
  return hasStrayBytes(character) ? character.charCodeAt(0) - 0xdc00 : undefined;
}

export function toBytes(text: string): Buffer {
  if (!hasStrayBytes(text)) return Buffer.from(text);
  const parts = text.split(/([\udc80-\udcff])/u).map((part, index) => {
    return index % 2
      ? String.fromCharCode(part.charCodeAt(0) - 0xdc00)
      : Buffer.from(part).toString('latin1');
  });
  return Buffer.from(parts.join(''), 'latin1');
}

export function fromBytes(bytes: Buffer): string {
  const text = bytes.toString();
  if (!text.includes('\ufffd')) return text;
  return bytes.toString('latin1').replace(validRun, (byte, valid?: string) => {
    return valid
      ? Buffer.from(valid, 'latin1').toString()
      : String.fromCharCode(0xdc00 + byte.charCodeAt(0));
  });
}

export function byteLength(text: string): number {
  const length = Buffer.byteLength(text);
  return length !== text.length && hasStrayBytes(text) ? toBytes(text).length : length;
}

export function byteSlice(text: string, start: number, end?: number): string {
  if (Buffer.byteLength(text) === text.length) return text.slice(start, end);
  return fromBytes(toBytes(text).subarray(start, end));
}
