// Go's layouts, which spell a format as the time `Mon Jan 2 15:04:05 MST 2006` would look in it.

export const months =
  'January February March April May June July August September October November December'.split(
    ' ',
  );
export const weekdays = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

/** One element of a layout, as a capture, so that `split` keeps it. */
export const elementPattern =
  /(January|Jan(?![a-z])|Monday|Mon(?![a-z])|MST|002|0[1-6]|15|2006|__2|_2(?!006)|[1-5]|PM|pm|[-Z]07(?:0000|:00:00|00|:00)?|[.,](?:0+|9+)(?!\d))/g;

interface Moment {
  readonly clock: Date;
  readonly fraction: number;
  readonly offset: number;
  readonly name: string;
}

export function formatLayout(layout: string, moment: Moment): string {
  return layout.replace(elementPattern, (element) => formatElement(element, moment));
}

const digits = (number: number, width = 2, fill = '0') =>
  (number < 0 ? '-' : '') + String(Math.abs(number)).padStart(width, fill);

function formatElement(element: string, { clock, fraction, offset, name }: Moment): string {
  if (element === 'MST') return name || formatOffset('-0700', offset);
  if (/^[-Z]/.test(element)) return formatOffset(element, offset);
  if (/^[.,]/.test(element)) {
    const text = element.charAt(0) + digits(fraction, 9).slice(0, element.length - 1);
    return element[1] === '9' ? text.replace(/[.,]?0*$/, '') : text;
  }
  const year = clock.getUTCFullYear();
  const month = clock.getUTCMonth();
  const day = clock.getUTCDate();
  const hour = clock.getUTCHours();
  const short = [month + 1, day, hour % 12 || 12, clock.getUTCMinutes(), clock.getUTCSeconds()][
    Number(element) - 1
  ];
  if (short !== undefined && element !== '002') return digits(short, element.length);
  const [monthName = '', weekday = ''] = [months[month], weekdays[clock.getUTCDay()]];
  const texts: Record<string, string> = {
    January: monthName,
    Jan: monthName.slice(0, 3),
    Monday: weekday,
    Mon: weekday.slice(0, 3),
    '2006': digits(year, 4),
    '06': digits(Math.abs(year) % 100),
    '15': digits(hour),
    _2: digits(day, 2, ' '),
    '002': digits(dayOfYear(clock), 3),
    __2: digits(dayOfYear(clock), 3, ' '),
    PM: hour < 12 ? 'AM' : 'PM',
    pm: hour < 12 ? 'am' : 'pm',
  };
  return texts[element] ?? element;
}

export function dayOfYear(clock: Date): number {
  const start = new Date(clock);
  start.setUTCMonth(0, 1);
  return (clock.getTime() - start.getTime()) / 86_400_000 + 1;
}

function formatOffset(element: string, offset: number): string {
  if (offset === 0 && element.startsWith('Z')) return 'Z';
  const size = Math.abs(offset);
  const parts = [Math.floor(size / 3600), Math.floor(size / 60) % 60, size % 60];
  return (
    (offset < 0 ? '-' : '+') + element.slice(1).replace(/\d\d/g, () => digits(parts.shift() ?? 0))
  );
}
