// Reads times, durations and the names of zones as Go's `time` package does.
import {
  fixedZone,
  fractionOf,
  offsetZone,
  timeAt,
  utc,
  type Time,
  type WallClock,
  type Zone,
} from './time';
import { elementPattern, months, weekdays } from './time-layout';

const numbers: Record<string, [field: keyof WallClock, pattern: RegExp]> = {
  '2006': ['year', /^\d{4}/],
  '06': ['year', /^\d\d/],
  '01': ['month', /^\d\d/],
  '1': ['month', /^\d\d?/],
  '02': ['day', /^\d\d/],
  '2': ['day', /^\d\d?/],
  _2: ['day', /^ ?\d\d?/],
  '15': ['hour', /^\d\d?/],
  '03': ['hour', /^(?:0\d|1[0-2])/],
  '3': ['hour', /^(?:0\d|1[0-2]|\d(?!\d))/],
  '04': ['minute', /^\d\d/],
  '4': ['minute', /^\d\d?/],
  '05': ['second', /^\d\d/],
  '5': ['second', /^\d\d?/],
};

/** As `time.ParseInLocation`. */
export function parseLayout(layout: string, text: string, local: Zone): Time | undefined {
  const wall: WallClock = { year: 0, month: 1, day: 1, hour: 0, minute: 0, second: 0, fraction: 0 };
  let zone: Zone | undefined = local;
  let [rest, half, yearDay] = [text, '', 0];
  let matches = true;
  const take = (pattern: RegExp) => {
    const [found] = pattern.exec(rest) ?? [];
    matches &&= found !== undefined;
    rest = rest.slice(found?.length);
    return found ?? '';
  };
  const takeName = (names: string[], element: string) => {
    const shown = names.map((name) => (element.length > 3 ? name : name.slice(0, 3)).toLowerCase());
    return shown.indexOf(take(new RegExp(`^(?:${shown.join('|')})`, 'i')).toLowerCase());
  };

  const parts = layout.split(elementPattern);
  for (const [index, part] of parts.entries()) {
    const number = Object.hasOwn(numbers, part) ? numbers[part] : undefined;
    if (index % 2 === 0) {
      take(new RegExp(`^${part.replace(/[^\w ]/g, '\\$&').replace(/ +/g, '(?: +|$)')}`));
    } else if (number) {
      wall[number[0]] = Number(take(number[1]));
      if (part === '06') wall.year += wall.year >= 69 ? 1900 : 2000;
      const spellsFraction = /^[.,]/.test(parts[index + 2] ?? '');
      if (number[0] === 'second' && !spellsFraction)
        wall.fraction = fractionOf(take(/^(?:[.,]\d+)?/).slice(1));
    } else if (part.startsWith('Jan')) wall.month = takeName(months, part) + 1;
    else if (part.startsWith('Mon')) takeName(weekdays, part);
    else if (/^pm$/i.test(part)) half = take(part === 'PM' ? /^[AP]M/ : /^[ap]m/).toLowerCase();
    else if (part.endsWith('2'))
      yearDay = Number(take(part === '002' ? /^\d{3}/ : /^ {0,2}\d{1,3}/));
    else if (part === 'MST') {
      const name = take(/^(?:[A-Z]{3}(?![A-Z])|[A-Z]{3,4}T(?![A-Z]))/);
      const offset: number = zone === local ? 0 : (zone?.(0).offset ?? 0);
      zone = name === 'UTC' ? utc : fixedZone(offset, name);
    } else if (/^[-Z]/.test(part)) {
      const mark = take(
        new RegExp(
          `^(?:${part.startsWith('Z') ? 'Z|' : ''}[+-]${part.slice(1).replace(/\d/g, '\\d')})`,
        ),
      );
      zone = offsetZone(mark);
    } else {
      const pattern =
        part[1] === '9' ? /^(?:[.,]\d+)?/ : new RegExp(`^[.,]\\d{${part.length - 1}}`);
      wall.fraction = fractionOf(take(pattern).slice(1));
    }
  }
  if (half === 'pm' && wall.hour < 12) wall.hour += 12;
  if (half === 'am' && wall.hour === 12) wall.hour = 0;
  if (yearDay > 0) {
    const date = new Date(0);
    date.setUTCFullYear(wall.year, 0, yearDay);
    matches &&= date.getUTCFullYear() === wall.year;
    [wall.month, wall.day] = [date.getUTCMonth() + 1, date.getUTCDate()];
  }
  return matches && rest === '' && zone ? timeAt(wall, zone) : undefined;
}

/** A zone of the IANA database, such as `Europe/Paris`. With no name, this machine's. */
export function namedZone(name?: string): Zone | undefined {
  if (name === '' || name === 'UTC') return utc;
  let formats: Intl.DateTimeFormat[];
  try {
    const styles = [
      ['en-US', 'longOffset'],
      ['en-US', 'short'],
      ['en-GB', 'short'],
    ] as const;
    formats = styles.map(
      ([locale, timeZoneName]) => new Intl.DateTimeFormat(locale, { timeZone: name, timeZoneName }),
    );
  } catch {
    return undefined;
  }
  return (unix) => {
    const moment = Math.max(Math.min(unix, 8e12), -8e12) * 1000;
    const [mark = '', ...names] = formats.map(
      (format) => format.formatToParts(moment).at(-1)?.value ?? '',
    );
    const offset = offsetZone(mark.slice(3))?.(0).offset ?? 0;
    return { offset, name: names.find((short) => /^[A-Z]+$/.test(short)) ?? '' };
  };
}

const units: Record<string, bigint> = {
  ns: 1n,
  us: 1000n,
  '\u00b5s': 1000n,
  '\u03bcs': 1000n,
  ms: 10n ** 6n,
  s: 10n ** 9n,
  m: 60n * 10n ** 9n,
  h: 3600n * 10n ** 9n,
};

/** As `time.ParseDuration`, in nanoseconds. */
export function parseDuration(text: string): bigint | undefined {
  const body = text.replace(/^[+-]/, '');
  if (body === '0') return 0n;
  let [total, length] = [0n, 0];
  for (const [term, whole = '', part = '', unit = ''] of body.matchAll(
    /(?=\.?\d)(\d{0,30})(?:\.(\d{0,30}))?(ns|[u\u00b5\u03bcm]s|[smh])/gy,
  )) {
    total += (BigInt(whole + part) * (units[unit] ?? 0n)) / 10n ** BigInt(part.length);
    length += term.length;
  }
  if (body === '' || length < body.length || total >= 2n ** 63n) return undefined;
  return text.startsWith('-') ? -total : total;
}
