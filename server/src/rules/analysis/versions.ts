// Tells which texts Helm takes for the version of a chart.
import { satisfiesConstraint } from '../../../../common/src/version-ranges';

/** Whether it is neither a version nor a range. Anything close to a version passes. */
export function isMalformedVersion(text: string): boolean {
  return !isOneVersion(text) && satisfiesConstraint(text, '1.0.0') === undefined;
}

export function isOneVersion(text: string): boolean {
  return /^v?\d+(\.\d+){0,2}([-+_][\w.+-]+)?$/.test(text);
}
