import { spend } from '../budget';
import { TemplateError } from '../faults';
import { parseVersion } from '../go/semver';
import { satisfiesConstraint } from '../go/semver-constraint';
import { computes, type Functions } from './definition';

export const versionFunctions: Functions = {
  semver: computes(
    'text:string -> version',
    'Reads a version, with `.Major`, `.Minor`, `.Patch`, `.Prerelease` and `.Compare`.',
    (text) => parseVersion(text) ?? malformed('version'),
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
