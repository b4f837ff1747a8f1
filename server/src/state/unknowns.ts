// The unknowns that come from loading, as opposed to those of template functions.
import { DoubtfulEntry, Unknown } from '../template';
import type { Span } from '../text/spans';
import type { Release, UnknownField } from './model';

export const reasons = {
  remote: 'the file is remote, and helmfile has not fetched it yet',
  hidden: 'the file is outside the workspace, which Restricted Mode does not read',
  variable: 'Restricted Mode does not read OS variables',
  secret: 'the value is in a file that sops encrypted',
  foreignSecret: 'the value is in a secrets file',
  sealed: 'the secrets file cannot be read without decrypting it',
  hcl: 'the value is in an HCL file',
  reference: 'the value is a `ref+` reference',
  setFile: 'Helm reads the value from a file',
  fault: 'an error there must be fixed first',
} as const;

export function unknownAt(reason: keyof typeof reasons, { file, start, end }: Span): Unknown {
  return new Unknown(reasons[reason], { file, start, end }, reason === 'fault');
}

/** The value of a key that stands under an unknown condition. */
export function mayBeAbsent({ reason, span, failed }: Unknown): Unknown {
  return new DoubtfulEntry(reason, span, failed);
}

/**
 * What a layer of values with unknown keys may do to the layers beneath it: add keys to this one
 * map, add keys at any depth, or also replace any value.
 */
export const Reach = { thisMap: 0, anyMap: 1, anyValue: 2 } as const;

/** It goes by the reason, which is all that survives when an unknown is printed and parsed again. */
export function reachOf({ reason, failed }: Unknown): number {
  if (reason === reasons.secret) return Reach.thisMap;
  return failed || reason === reasons.hcl || reason === reasons.foreignSecret
    ? Reach.anyMap
    : Reach.anyValue;
}

export function isUnknown({ unknowns }: Release, ...fields: UnknownField[]): boolean {
  return unknowns.some(({ field }) => fields.includes(field));
}
