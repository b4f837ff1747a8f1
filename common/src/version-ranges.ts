// Version ranges such as `^1.2 || >=3`, by the rules of Helm and Sprig.
import { compareVersions, parseVersion, suffixes, type Version } from './versions';

interface RangeTerm {
  readonly operator: string;
  readonly version: Version;
  /** How many of the three numbers are given, rather than left out or wild. */
  readonly given: number;
}

const looseVersion = `v?([\\dxX*|]+)(?:\\.([\\dxX*|]+))?(?:\\.([\\dxX*|]+))?${suffixes}`;
const rangePattern = new RegExp(
  `\\s*(?<low>${looseVersion})\\s+-\\s+(?<high>${looseVersion})\\s*`,
  'g',
);
const termPattern = new RegExp(
  `(?:^\\s*|\\s*,\\s*|\\s+)(!=|>=|=>|<=|=<|~>|[=><~^]|)\\s*${looseVersion}`,
  'gy',
);

/** Whether a version meets a constraint such as `^1.2 || >=3`. `undefined` if either is malformed. */
export function satisfiesConstraint(constraint: string, version: string): boolean | undefined {
  const parsed = parseVersion(version);
  if (!parsed || constraint.length > 512) return undefined;
  const alternatives = constraint
    .replace(rangePattern, '>= $<low>, <= $<high> ')
    .split('||')
    .map(parseRangeTerms);
  if (alternatives.includes(undefined)) return undefined;
  return alternatives.some((terms = []) => {
    const admitsPrerelease = terms.some((term) => term.version.prerelease !== '');
    return (
      (admitsPrerelease || parsed.prerelease === '') && terms.every((term) => meets(parsed, term))
    );
  });
}

function parseRangeTerms(group: string): RangeTerm[] | undefined {
  const terms: RangeTerm[] = [];
  let length = 0;
  for (const [text, operator = '', major, minor, patch, prerelease] of group.matchAll(
    termPattern,
  )) {
    const numbers = [major, minor, patch, undefined];
    const given = numbers.findIndex((number) => number === undefined || /^[xX*]$/.test(number));
    const filled = [0, 1, 2].map((index) => (index < given ? numbers[index] : '0'));
    const version = parseVersion(filled.join('.') + (prerelease ? `-${prerelease}` : ''));
    if (!version) return undefined;
    terms.push({ operator, version, given });
    length += text.length;
  }
  return length > 0 && group.slice(length).trim() === '' ? terms : undefined;
}

function meets(version: Version, term: RangeTerm): boolean {
  const { operator, given } = term;
  const order = compareVersions(version, term.version);
  const [major, minor, patch] = version.numbers;
  const [wantedMajor, wantedMinor, wantedPatch] = term.version.numbers;
  const sameMajor = major === wantedMajor;
  const sameMinor = sameMajor && minor === wantedMinor;
  const isZero = wantedMajor + wantedMinor + wantedPatch === 0n && (given === 0 || given === 3);
  const isNear = order >= 0 && (isZero || (given === 1 ? sameMajor : sameMinor));
  switch (operator) {
    case '!=':
      if (given === 0 || given === 3) return order !== 0;
      if (given === 1) return !sameMajor;
      return !sameMinor || version.prerelease !== term.version.prerelease;
    case '>':
      if (given === 0 || given === 3) return order > 0;
      return major > wantedMajor || (given === 2 && sameMajor && minor > wantedMinor);
    case '<':
      return order < 0;
    case '>=':
    case '=>':
      return order >= 0;
    case '<=':
    case '=<':
      if (given === 3) return order <= 0;
      return major < wantedMajor || (sameMajor && (given === 1 || minor <= wantedMinor));
    case '~':
    case '~>':
      return isNear;
    case '^':
      if (order < 0) return false;
      if (wantedMajor > 0n || given === 1) return sameMajor;
      return sameMinor && (wantedMinor > 0n || given === 2 || patch === wantedPatch);
    default:
      return given === 3 ? order === 0 : isNear;
  }
}
