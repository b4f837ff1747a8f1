// Go's `time.Time` and its zones, and the timestamps of YAML.
import { GoObject } from '../values';
import { formatLayout } from './time-layout';

export const oneSecond = 1_000_000_000n;

/** A time zone: its offset from UTC in seconds, and its abbreviation, at a moment. */
export type Zone = (unixSeconds: number) => { readonly offset: number; readonly name: string };

export const utc: Zone = fixedZone(0, 'UTC');

export function fixedZone(offset: number, name = ''): Zone {
  return () => ({ offset, name });
}

/** Go's `time.Time`. */
export class Time extends GoObject {
  readonly type = 'time.Time';

  constructor(
    /** Since 1970. */
    readonly nanoseconds: bigint,
    readonly zone: Zone,
  ) {
    super();
  }

  get unix(): number {
    return Number((this.nanoseconds - this.fraction) / oneSecond);
  }

  get fraction(): bigint {
    return ((this.nanoseconds % oneSecond) + oneSecond) % oneSecond;
  }

  /** The wall clock, to be read with the UTC methods. */
  get clock(): Date {
    return new Date((this.unix + this.zone(this.unix).offset) * 1000);
  }

  format(layout: string): string {
    return formatLayout(layout, {
      clock: this.clock,
      fraction: Number(this.fraction),
      ...this.zone(this.unix),
    });
  }

  override text(): string {
    return this.format('2006-01-02 15:04:05.999999999 -0700 MST');
  }

  override encoded(): string {
    return this.format('2006-01-02T15:04:05.999999999Z07:00');
  }
}

export const zeroTime = new Time(-62_135_596_800n * oneSecond, utc);

export interface WallClock {
  year: number;
  month: number;
  day: number;
  hour: number;
  minute: number;
  second: number;
  fraction: number;
}

/** The moment at which a zone's clocks read so, unless there is no such date. */
export function timeAt(wall: WallClock, zone: Zone): Time | undefined {
  const date = new Date(0);
  date.setUTCFullYear(wall.year, wall.month - 1, wall.day);
  if (date.getUTCMonth() !== wall.month - 1 || date.getUTCDate() !== wall.day) return undefined;
  if (wall.hour > 23 || wall.minute > 59 || wall.second > 59) return undefined;
  const local = date.getTime() / 1000 + wall.hour * 3600 + wall.minute * 60 + wall.second;
  const unix = local - zone(local - zone(local).offset).offset;
  return new Time(BigInt(unix) * oneSecond + BigInt(wall.fraction), zone);
}

const timestamp =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:(?:([Tt])| +)(\d\d?):(\d\d?):(\d\d?)(?:[.,](\d+))?(Z|[+-]\d\d:\d\d)?)?$/;

/** The forms of plain YAML scalar that Go's library reads as a time. */
export function parseTimestamp(text: string): Time | undefined {
  const match = text[4] === '-' ? timestamp.exec(text) : null;
  if (!match) return undefined;
  const [, year, month, day, separator, hour = 0, minute = 0, second = 0, digits = '', mark] =
    match;
  if ((separator === undefined) !== (mark === undefined)) return undefined;
  const zone = mark === undefined || mark === 'Z' ? utc : offsetZone(mark);
  const wall = {
    year: Number(year),
    month: Number(month),
    day: Number(day),
    hour: Number(hour),
    minute: Number(minute),
    second: Number(second),
    fraction: fractionOf(digits),
  };
  return zone && timeAt(wall, zone);
}

export const fractionOf = (digits: string): number => Number(digits.slice(0, 9).padEnd(9, '0'));

/** The zone of an offset such as `+01`, `-0530` or `+05:30`. */
export function offsetZone(mark: string): Zone | undefined {
  const [hours = 0, minutes = 0, seconds = 0] = (mark.match(/\d\d/g) ?? []).map(Number);
  if (hours > 24 || minutes > 60 || seconds > 60) return undefined;
  const offset = (mark.startsWith('-') ? -1 : 1) * (hours * 3600 + minutes * 60 + seconds);
  return offset === 0 ? utc : fixedZone(offset);
}
