// Sprig's functions for JSON, Base64 and Base32.
import { spend } from '../budget';
import { orElse } from '../faults';
import { fromBytes, toBytes } from '../go/bytes';
import { decodeJson, encodeJson } from '../go/json';
import { computes, formats, keepingText, withMustForms, type Functions } from './definition';
import { deepCopy } from './dictionaries';

export const encodingFunctions: Functions = {
  mustToJson: formats('value:any -> string', 'Encodes a value as JSON.', (value) =>
    encodeJson(value),
  ),
  mustToPrettyJson: formats('value:any -> string', 'Encodes a value as indented JSON.', (value) =>
    encodeJson(value, { pretty: true }),
  ),
  toJson: formats(
    'value:any -> string',
    'Encodes a value as JSON, or gives "" if it cannot.',
    (value) =>
      orElse(
        () => encodeJson(value),
        () => '',
      ),
  ),
  toPrettyJson: formats(
    'value:any -> string',
    'Encodes a value as indented JSON, or gives "" if it cannot.',
    (value) =>
      orElse(
        () => encodeJson(value, { pretty: true }),
        () => '',
      ),
  ),
  ...withMustForms({
    toRawJson: formats(
      'value:any -> string',
      'Encodes a value as JSON, leaving `<`, `>` and `&` as they are.',
      (value) => encodeJson(value, { raw: true }),
    ),
  }),
  fromJson: formats(
    'text:string -> any',
    'Decodes JSON, or gives nil if it cannot. Every number becomes a float.',
    (text, call) =>
      deepCopy(
        orElse(
          () => decodeJson(text),
          () => null,
        ),
        call,
      ),
  ),
  mustFromJson: formats(
    'text:string -> any',
    'Decodes JSON. Every number becomes a float.',
    (text, call) => deepCopy(decodeJson(text), call),
  ),
  b64enc: keepingText(
    computes('text:string -> string', 'Encodes in Base64.', (text) =>
      toBytes(text).toString('base64'),
    ),
  ),
  b64dec: computes(
    'text:string -> string',
    "Decodes Base64. Bad input gives the error's text.",
    (text) => {
      const offset = badBase64Offset(text);
      return offset === undefined
        ? fromBytes(Buffer.from(text, 'base64'))
        : `illegal base64 data at input byte ${offset}`;
    },
  ),
  b32enc: computes('text:string -> string', 'Encodes in Base32.', (text) => {
    const digits = regroup(toBytes(text), 8, 5)
      .map((digit) => base32.charAt(digit))
      .join('');
    return digits.padEnd(Math.ceil(digits.length / 8) * 8, '=');
  }),
  b32dec: computes(
    'text:string -> string',
    "Decodes Base32. Bad input gives the error's text.",
    decodeBase32,
  ),
};

/** Where Go's decoder gives up. It skips line breaks, and wants the padding. */
export function badBase64Offset(text: string): number | undefined {
  const bytes = toBytes(text).toString('latin1');
  const body = /^[A-Za-z\d+/\r\n]*/.exec(bytes)?.[0] ?? '';
  const rest = body.replace(/[\r\n]/g, '').length % 4;
  if (body === bytes) return rest === 0 ? undefined : bytes.length - rest;
  if (bytes[body.length] !== '=' || rest < 2) return body.length;
  const tail = bytes.slice(body.length);
  const padding = (rest === 2 ? /^=[\r\n]*=[\r\n]*/ : /^=[\r\n]*/).exec(tail)?.[0];
  if (padding !== undefined) return padding === tail ? undefined : body.length + padding.length;
  const end = body.length + (/^=[\r\n]*/.exec(tail)?.[0].length ?? 0);
  return end === bytes.length ? end : end - 1;
}

const base32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';

function decodeBase32(text: string): string {
  const bytes = toBytes(text)
    .toString('latin1')
    .replace(/[\r\n]/g, '');
  const body = /^[A-Z2-7]*/.exec(bytes)?.[0] ?? '';
  const [rest, tail] = [body.length % 8, bytes.slice(body.length)];
  const padding = /^=*/.exec(tail)?.[0].length ?? 0;
  let offset: number | undefined;
  if (tail === '') offset = rest === 0 ? undefined : body.length - rest;
  else if (padding === 0 || rest < 2 || tail.length > 8) offset = body.length;
  else if (tail.length < 8 - rest) offset = bytes.length;
  else if (padding < 8 - rest) offset = body.length + padding - 1;
  else if (rest === 3 || rest === 6) offset = body.length;
  if (offset !== undefined) return `illegal base32 data at input byte ${offset}`;
  const digits = [...body].map((digit) => base32.indexOf(digit));
  return fromBytes(
    Buffer.from(regroup(digits, 5, 8).slice(0, Math.floor((digits.length * 5) / 8))),
  );
}

/** Reads groups of `from` bits as groups of `to` bits, filling up the last with zeros. */
function regroup(groups: Buffer | number[], from: number, to: number): number[] {
  spend(groups.length * 2);
  const result: number[] = [];
  let [held, count] = [0, 0];
  for (const group of groups) {
    [held, count] = [((held << from) | group) & 0xffff, count + from];
    for (; count >= to; count -= to) result.push((held >> (count - to)) & ((1 << to) - 1));
  }
  if (count > 0) result.push((held << (to - count)) & ((1 << to) - 1));
  return result;
}
