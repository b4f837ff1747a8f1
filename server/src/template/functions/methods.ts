// The methods of the Go types that functions return.
import { spend } from '../budget';
import { TemplateError } from '../faults';
import { Time, utc } from '../go/time';
import { dayOfYear } from '../go/time-layout';
import { Int64, Struct, type GoObject, type Value } from '../values';
import { computes, type Functions, type TemplateFunction } from './definition';
import { GoVersion } from './versions';

export function methodOf(receiver: GoObject, name: string): TemplateFunction | undefined {
  if (receiver instanceof Struct) return undefined;
  spend(200);
  const methods = methodsOf(receiver);
  if (Object.hasOwn(methods, name)) return methods[name];
  // Go's time has many more. One that is not modelled must not be reported as missing.
  if (!(receiver instanceof Time) || !otherTimeMethods.test(name)) return undefined;
  return computes('arguments:any... -> any', '', (_, call) =>
    call.unknown(`the time method \`${name}\` is not evaluated`),
  );
}

export const methodNames = (receiver: GoObject): string[] => Object.keys(methodsOf(receiver));

const otherTimeMethods =
  /^(?:Add|AddDate|Compare|GoString|In|IsDST|Local|Location|Month|Round|Sub|Truncate|Weekday)$/;

function methodsOf(receiver: GoObject): Functions {
  if (receiver instanceof GoVersion) return versionMethods(receiver);
  return receiver instanceof Time ? timeMethods(receiver) : {};
}

const getters = (values: Record<string, () => Value>): Functions =>
  Object.fromEntries(
    Object.entries(values).map(([name, get]) => [name, computes('-> any', '', get)]),
  );

function against<T>(
  type: abstract new (...args: never[]) => T,
  answer: (other: T) => Value,
): TemplateFunction {
  return computes('other:any -> any', '', (other) => {
    if (other instanceof type) return answer(other);
    throw new TemplateError('it needs another value of the same type');
  });
}

function versionMethods(version: GoVersion): Functions {
  const [major, minor, patch] = version.numbers;
  const raised = (...numbers: [bigint, bigint, bigint]) => {
    const prefix = version.original.startsWith('v') ? 'v' : '';
    return new GoVersion(numbers, '', '', prefix + numbers.join('.'), 'semver.Version');
  };
  return {
    ...getters({
      Major: () => new Int64(major, 'uint64'),
      Minor: () => new Int64(minor, 'uint64'),
      Patch: () => new Int64(patch, 'uint64'),
      Prerelease: () => version.prerelease,
      Metadata: () => version.metadata,
      Original: () => version.original,
      String: () => version.text(),
      IncMajor: () => raised(major + 1n, 0n, 0n),
      IncMinor: () => raised(major, minor + 1n, 0n),
      IncPatch: () => raised(major, minor, version.prerelease ? patch : patch + 1n),
    }),
    Compare: against(GoVersion, (other) => BigInt(version.compare(other))),
    Equal: against(GoVersion, (other) => version.compare(other) === 0),
    LessThan: against(GoVersion, (other) => version.compare(other) < 0),
    LessThanEqual: against(GoVersion, (other) => version.compare(other) <= 0),
    GreaterThan: against(GoVersion, (other) => version.compare(other) > 0),
    GreaterThanEqual: against(GoVersion, (other) => version.compare(other) >= 0),
  };
}

function timeMethods(time: Time): Functions {
  const { nanoseconds } = time;
  return {
    ...getters({
      Year: () => BigInt(time.clock.getUTCFullYear()),
      YearDay: () => BigInt(dayOfYear(time.clock)),
      Day: () => BigInt(time.clock.getUTCDate()),
      Hour: () => BigInt(time.clock.getUTCHours()),
      Minute: () => BigInt(time.clock.getUTCMinutes()),
      Second: () => BigInt(time.clock.getUTCSeconds()),
      Nanosecond: () => time.fraction,
      Unix: () => new Int64(BigInt(time.unix)),
      UnixMilli: () => new Int64(nanoseconds / 1_000_000n),
      UnixMicro: () => new Int64(nanoseconds / 1000n),
      UnixNano: () => new Int64(BigInt.asIntN(64, nanoseconds)),
      IsZero: () => time.unix === -62_135_596_800,
      UTC: () => new Time(nanoseconds, utc),
      String: () => time.text(),
    }),
    Format: computes('layout:string -> string', '', (layout) => time.format(layout)),
    Before: against(Time, (other) => nanoseconds < other.nanoseconds),
    After: against(Time, (other) => nanoseconds > other.nanoseconds),
    Equal: against(Time, (other) => nanoseconds === other.nanoseconds),
  };
}
