// Sprig's functions for times and durations. What reads the clock is unknown.
import { spend } from '../budget';
import type { Call } from '../context/call';
import { TemplateError } from '../faults';
import { parseInteger } from '../go/strconv';
import { oneSecond, Time, utc, zeroTime, type Zone } from '../go/time';
import { namedZone, parseDuration, parseLayout } from '../go/time-parse';
import { TextCache } from '../text-cache';
import { Int64, integerOf, type Value } from '../values';
import { computes, type Functions } from './definition';

const dateInZone = computes(
  'layout:string time:any zone:string -> string',
  'Formats a time for a zone, such as `UTC`.',
  format,
);
const dateModify = computes(
  'duration:string time:any -> time',
  'Moves a time by a duration such as `-1.5h`. A bad duration changes nothing.',
  (duration, time) => moved(time, parseDuration(duration) ?? 0n),
);
const mustDateModify = computes(
  'duration:string time:any -> time',
  'Moves a time by a duration such as `-1.5h`.',
  (duration, time) => moved(time, parseDuration(duration) ?? fail('the duration is malformed')),
);

export const dateFunctions: Functions = {
  now: computes('-> time', 'Gives the current time.', fromClock),
  ago: computes('time:any -> string', 'Says how long ago a time was.', (_, call) =>
    fromClock(call),
  ),
  date: computes(
    'layout:string time:any -> string',
    'Formats a time for the local zone, by a layout such as `2006-01-02`.',
    (layout, time, call) => format(layout, time, 'Local', call),
  ),
  dateInZone,
  date_in_zone: dateInZone,
  htmlDate: computes('time:any -> string', 'Formats a time as `2006-01-02`.', (time, call) =>
    format('2006-01-02', time, 'Local', call),
  ),
  htmlDateInZone: computes(
    'time:any zone:string -> string',
    'Formats a time as `2006-01-02`, for a zone.',
    (time, zone, call) => format('2006-01-02', time, zone, call),
  ),
  dateModify,
  date_modify: dateModify,
  mustDateModify,
  must_date_modify: mustDateModify,
  toDate: computes(
    'layout:string text:string -> time',
    'Reads a time by a layout. Bad input gives the year 1.',
    (layout, text, call) => parse(layout, text, call) ?? zeroTime,
  ),
  mustToDate: computes(
    'layout:string text:string -> time',
    'Reads a time by a layout.',
    (layout, text, call) => parse(layout, text, call) ?? fail('the text does not fit the layout'),
  ),
  unixEpoch: computes('time:any -> string', 'Gives the seconds since 1970.', (time) =>
    String(timeOf(time).unix),
  ),
  duration: computes(
    'seconds:any -> string',
    'Spells seconds, given as a string or an int64, like `1m35s`.',
    (given) => {
      const count = typeof given === 'string' ? parseInteger(given, 10) : int64Of(given);
      const seconds = count ?? 0n;
      const size = seconds < 0n ? -seconds : seconds;
      const hours = size >= 3600n ? `${size / 3600n}h` : '';
      return `${seconds < 0n ? '-' : ''}${hours}${size >= 60n ? `${(size / 60n) % 60n}m` : ''}${size % 60n}s`;
    },
  ),
  durationRound: computes(
    'duration:any -> string',
    'Keeps the largest unit of a duration: `2h10m` gives `2h`.',
    (given, call) => {
      if (given instanceof Time) return fromClock(call);
      const length = (typeof given === 'string' ? parseDuration(given) : int64Of(given)) ?? 0n;
      const size = length < 0n ? -length : length;
      const [unit, seconds] = units.find(([, seconds]) => size > seconds * oneSecond) ?? [];
      return seconds ? `${size / (seconds * oneSecond)}${unit}` : '0s';
    },
  ),
};

const units = Object.entries({
  y: 31_536_000n,
  mo: 2_592_000n,
  d: 86_400n,
  h: 3600n,
  m: 60n,
  s: 1n,
});

const int64Of = (value: Value) =>
  value instanceof Int64 && value.type === 'int64' ? value.value : 0n;

function fromClock(call: Call): Value {
  return call.unknown(`\`${call.name}\` reads the clock`);
}

function fail(message: string): never {
  throw new TemplateError(message);
}

const timeOf = (value: Value): Time =>
  value instanceof Time ? value : fail('it needs a time, as from `now` or `toDate`');

function moved(value: Value, nanoseconds: bigint): Time {
  const time = timeOf(value);
  return new Time(time.nanoseconds + nanoseconds, time.zone);
}

const zones = new TextCache<Zone>();

function zoneOf(name: string, call: Call): Zone {
  spend(500);
  const setting = name === 'Local' ? call.context.host.env('TZ') : name;
  const chosen = typeof setting === 'string' ? setting.replace(/^:/, '') : undefined;
  const zone = zones.get(chosen ?? 'Local', () => namedZone(chosen) ?? utc);
  // Node knows every zone's offset, but only some of the abbreviations that Go has.
  const unnamed = call.unknown("the time zone's abbreviation is not known").placeholder();
  return (unix) => {
    const { offset, name: abbreviation } = zone(unix);
    return { offset, name: abbreviation || unnamed };
  };
}

/** Sprig takes the current time for anything that is neither a time nor an integer. */
function format(layout: string, value: Value, zone: string, call: Call): Value {
  const nanoseconds = value instanceof Time ? value.nanoseconds : integerOf(value);
  if (nanoseconds === undefined) return fromClock(call);
  const time = new Time(
    value instanceof Time ? nanoseconds : nanoseconds * oneSecond,
    zoneOf(zone, call),
  );
  spend(layout.length * 4);
  return Math.abs(time.unix) < 8e12 ? time.format(layout) : call.unknown('the time is too far off');
}

function parse(layout: string, text: string, call: Call): Time | undefined {
  spend(layout.length * 10);
  return parseLayout(layout, text, zoneOf('Local', call));
}
