// Reads the values of a template's string, character and number literals.
import { formatFloat, parseFloat64, parseInteger, unquote } from '../go/strconv';
import { GoObject, maxInt, type Value } from '../values';
import type { Token } from './lexer';

/** The value of a string, character or number token, unless it is malformed. */
export function literalValue({ kind, text }: Token): Value | undefined {
  if (kind === 'string') return unquote(text);
  if (kind === 'number') return text.endsWith('i') ? complexValue(text) : numberValue(text);
  const byte = /^'\\(?:x([\da-f]{2})|([0-3][0-7]{2}))'$/i.exec(text);
  if (byte) return BigInt(byte[1] ? `0x${byte[1]}` : `0o${byte[2]}`);
  const [character, ...more] = unquote(text) ?? '';
  return character && more.length === 0 ? BigInt(character.codePointAt(0) ?? 0) : undefined;
}

function numberValue(text: string): Value | undefined {
  const integer = parseInteger(text, 0);
  if (integer !== undefined)
    return integer >= -maxInt - 1n && integer < 2n ** 64n ? integer : undefined;
  return /[.eEpP]/.test(text) ? parseFloat64(text) : undefined;
}

function complexValue(text: string): Value | undefined {
  const split = /(?<=[^eEpP])[+-]/.exec(text)?.index ?? 0;
  const real = split > 0 ? parseFloat64(text.slice(0, split)) : 0;
  const imaginary = parseFloat64(text.slice(split, -1));
  return real === undefined || imaginary === undefined ? undefined : new Complex(real, imaginary);
}

class Complex extends GoObject {
  readonly type = 'complex128';

  constructor(
    private readonly real: number,
    private readonly imaginary: number,
  ) {
    super();
  }

  override get kind(): string {
    return this.type;
  }

  override isTrue(): boolean {
    return this.real !== 0 || this.imaginary !== 0;
  }

  override text(): string {
    const imaginary = formatFloat(this.imaginary, 'v');
    return `(${formatFloat(this.real, 'v')}${imaginary.startsWith('-') ? '' : '+'}${imaginary}i)`;
  }
}
