import type { YamlScalar } from './nodes';

type Typed = Pick<YamlScalar, 'type' | 'value'>;

const words = new Map<string, Typed>([
  ...spelled(['', '~', 'null', 'Null', 'NULL'], { type: 'null', value: null }),
  ...spelled(['true', 'True', 'TRUE'], { type: 'bool', value: true }),
  ...spelled(['false', 'False', 'FALSE'], { type: 'bool', value: false }),
  ...spelled(['.nan', '.NaN', '.NAN'], { type: 'float', value: NaN }),
  ...spelled(['.inf', '.Inf', '.INF', '+.inf', '+.Inf', '+.INF'], {
    type: 'float',
    value: Infinity,
  }),
  ...spelled(['-.inf', '-.Inf', '-.INF'], { type: 'float', value: -Infinity }),
]);

const integer = /^([-+]?)(0x[\da-f]+|0b[01]+|0o?[0-7]+|0|[1-9]\d*)$/i;
const float = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
const timestamp =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:([Tt]| +)(\d\d?):(\d\d?):(\d\d?)(?:[.,]\d+)?(Z|[-+]\d\d:\d\d)?)?$/;

/** What go-yaml v3 makes of an unquoted scalar. */
export function resolvePlain(text: string): Typed {
  const word = words.get(text);
  if (word) return word;
  if (/^[-+.\d]/.test(text)) {
    if (isTimestamp(text)) return { type: 'timestamp', value: text };
    const digits = text.startsWith('.') ? text : text.replaceAll('_', '');
    const whole = parseInteger(digits);
    if (whole !== undefined) return { type: 'int', value: whole };
    if (float.test(digits) && Number.isFinite(Number(digits))) {
      return { type: 'float', value: Number(digits) };
    }
  }
  return { type: 'str', value: text };
}

/** What it makes of a scalar with a tag such as `!!int`. Undefined where the two do not fit. */
export function resolveTagged(text: string, tag: string): Typed | undefined {
  const name = /^tag:yaml\.org,2002:(null|bool|int|float|timestamp|binary)$/.exec(tag)?.[1];
  if (name === undefined) return { type: 'str', value: text };
  if (name === 'binary') {
    const encoded = text.replace(/[\r\n]/g, '');
    if (encoded.length % 4 !== 0 || !/^[A-Za-z\d+/]*={0,2}$/.test(encoded)) return undefined;
    return { type: 'str', value: Buffer.from(encoded, 'base64').toString() };
  }
  const typed = resolvePlain(text);
  if (name === 'float' && typed.type === 'int') return { type: name, value: Number(typed.value) };
  return typed.type === name ? typed : undefined;
}

function parseInteger(digits: string): bigint | undefined {
  const [, sign, body] = integer.exec(digits) ?? [];
  if (body === undefined || body.length > 80) return undefined;
  const magnitude = BigInt(/^0\d/.test(body) ? `0o${body}` : body);
  // Without a sign Go also tries an unsigned 64-bit integer.
  const most = sign === '' ? 2n ** 64n - 1n : sign === '-' ? 2n ** 63n : 2n ** 63n - 1n;
  if (magnitude > most) return undefined;
  return sign === '-' ? -magnitude : magnitude;
}

function isTimestamp(text: string): boolean {
  const match = timestamp.exec(text);
  if (!match) return false;
  const [, year, month, day, separator, hour = 0, minute = 0, second = 0, zone] = match;
  const needsZone = separator === 'T' || separator === 't';
  const date = new Date(0);
  date.setUTCFullYear(Number(year), Number(month) - 1, Number(day));
  return (
    needsZone === (zone !== undefined) &&
    date.getUTCMonth() === Number(month) - 1 &&
    Number(hour) < 24 &&
    Number(minute) < 60 &&
    Number(second) < 60
  );
}

function spelled(spellings: string[], typed: Typed): [string, Typed][] {
  return spellings.map((spelling) => [spelling, typed]);
}
