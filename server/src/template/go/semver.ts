// A version as a template sees it: the value that Sprig's `semver` returns.
import { compareVersions, type Version } from '../../../../common/src/versions';
import { GoObject } from '../values';

export class GoVersion extends GoObject implements Version {
  constructor(
    readonly numbers: Version['numbers'],
    readonly prerelease: string,
    readonly metadata: string,
    readonly original: string,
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
    return compareVersions(this, other);
  }
}
