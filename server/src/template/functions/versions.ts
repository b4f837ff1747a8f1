import { satisfiesConstraint } from '../../../../common/src/version-ranges';
import { parseVersion } from '../../../../common/src/versions';
import { spend } from '../budget';
import { TemplateError } from '../faults';
import { GoVersion } from '../go/semver';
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
