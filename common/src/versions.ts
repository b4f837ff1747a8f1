// Versions as Helm and Sprig read them, with Go's Masterminds library, which is more lenient than npm's.

export interface Version {
  readonly numbers: readonly [major: bigint, minor: bigint, patch: bigint];
  readonly prerelease: string;
  readonly metadata: string;
}

/** -1, 0 or 1, as `first` comes before, with or after `second`. Metadata does not count. */
export function compareVersions(first: Version, second: Version): number {
  for (const [index, number] of first.numbers.entries()) {
    const difference = number - (second.numbers[index] ?? 0n);
    if (difference !== 0n) return difference < 0n ? -1 : 1;
  }
  if (first.prerelease === second.prerelease) return 0;
  if (first.prerelease === '' || second.prerelease === '') return first.prerelease === '' ? 1 : -1;
  const [own, others] = [first.prerelease.split('.'), second.prerelease.split('.')];
  const index = own.findIndex((part, at) => part !== others[at]);
  const [a, b] = [own[index], others[index]];
  if (a === undefined || b === undefined) return a === undefined ? -1 : 1;
  const [aIsNumber, bIsNumber] = [/^\d+$/.test(a), /^\d+$/.test(b)];
  if (aIsNumber && bIsNumber) return BigInt(a) > BigInt(b) ? 1 : -1;
  return aIsNumber || (!bIsNumber && a < b) ? -1 : 1;
}

export const suffixes =
  '(?:-([\\dA-Za-z-]+(?:\\.[\\dA-Za-z-]+)*))?(?:\\+([\\dA-Za-z-]+(?:\\.[\\dA-Za-z-]+)*))?';
const versionPattern = new RegExp(`^v?(\\d+)(?:\\.(\\d+))?(?:\\.(\\d+))?${suffixes}$`);

export function parseVersion(text: string): Version | undefined {
  const match = text.length <= 256 ? versionPattern.exec(text) : null;
  if (!match) return undefined;
  const [, major = '', minor = '', patch = '', prerelease = '', metadata = ''] = match;
  const numbers = [BigInt(major), BigInt(minor), BigInt(patch)] as const;
  if (numbers.some((number) => number >= 2n ** 64n) || /(?:^|\.)0\d+(?:\.|$)/.test(prerelease))
    return undefined;
  return { numbers, prerelease, metadata };
}
