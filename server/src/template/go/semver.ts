// Versions as the Masterminds library reads them, which is more leniently than npm's.
import { compareText, GoObject } from '../values';

export class Version extends GoObject {
  constructor(
    readonly numbers: readonly [major: bigint, minor: bigint, patch: bigint],
    readonly prerelease = '',
    readonly metadata = '',
    readonly original = numbers.join('.'),
    readonly type = '*semver.Version',
  ) {
    super();
  }

  override text(): string {
    const { numbers, prerelease, metadata } = this;
    return numbers.join('.') + (prerelease && `-${prerelease}`) + (metadata && `+${metadata}`);
  }

  override encoded(): string {
    return this.text();
  }

  compare(other: Version): number {
    for (const [index, number] of this.numbers.entries()) {
      const difference = number - (other.numbers[index] ?? 0n);
      if (difference !== 0n) return difference < 0n ? -1 : 1;
    }
    if (this.prerelease === other.prerelease) return 0;
    if (this.prerelease === '' || other.prerelease === '') return this.prerelease === '' ? 1 : -1;
    const [own, others] = [this.prerelease.split('.'), other.prerelease.split('.')];
    const index = own.findIndex((part, at) => part !== others[at]);
    const [a, b] = [own[index], others[index]];
    if (a === undefined || b === undefined) return a === undefined ? -1 : 1;
    const [aIsNumber, bIsNumber] = [/^\d+$/.test(a), /^\d+$/.test(b)];
    if (aIsNumber && bIsNumber) return BigInt(a) > BigInt(b) ? 1 : -1;
    return aIsNumber || bIsNumber ? (aIsNumber ? -1 : 1) : Math.sign(compareText(a, b));
  }
}

export const suffixes =
  '(?:-([\\dA-Za-z-]+(?:\\.[\\dA-Za-z-]+)*))?(?:\\+([\\dA-Za-z-]+(?:\\.[\\dA-Za-z-]+)*))?';
const versionPattern = new RegExp(`^v?(\\d+)(?:\\.(\\d+))?(?:\\.(\\d+))?${suffixes}$`);

export function parseVersion(text: string): Version | undefined {
  const match = text.length <= 256 ? versionPattern.exec(text) : null;
  if (!match) return undefined;
  const [, major = '', minor = '', patch = '', prerelease = '', metadata] = match;
  const numbers = [BigInt(major), BigInt(minor), BigInt(patch)] as const;
  if (numbers.some((number) => number >= 2n ** 64n) || /(?:^|\.)0\d+(?:\.|$)/.test(prerelease))
    return undefined;
  return new Version(numbers, prerelease, metadata, text);
}
