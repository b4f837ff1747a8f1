// Sprig's `semver` and `semverCompare`, and the version that a template gets from the first.
import { satisfiesConstraint } from '../../../../common/src/version-ranges';
import { compareVersions, parseVersion, type Version } from '../../../../common/src/versions';
import { spend } from '../budget';
import { TemplateError } from '../faults';
import { GoObject } from '../values';
import { computes, type Functions } from './definition';

export const versionFunctions: Functions = {
  semver: computes(
    'text:string -> version',
    'Reads a version, with `.Major`, `.Minor`, `.Patch`, `.Prerelease` and `.Compare`.',
    (text) => {
      const { numbers, prerelease, metadata } = parseVersion(text) ?? malformed('version');
      return new GoVersion(numbers, prerelease, metadata, text);
    },
  ),
  semverCompare: computes(
    'constraint:string version:string -> bool',
    'Tells whether a version meets a constraint such as `>=1.2`.',
    (constraint, version) => {
      spend(20 + constraint.length);
      return (
        satisfiesConstraint(constraint, version) ??
        malformed(parseVersion(version) ? 'constraint' : 'version')
      );
    },
  ),
};

function malformed(what: string): never {
  throw new TemplateError(`the ${what} is malformed`);
}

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
