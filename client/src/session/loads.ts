// Questions about a loaded deployment that several views ask.
import type { Deployment } from '../../../common/src/protocol';

export function hasUnknowns({ gaps, releases }: Deployment): boolean {
  return gaps.length > 0 || releases.some((release) => release.unknown.length > 0);
}

/** Whether a run would read the file, by itself or as part of a chart's folder. */
export function reads({ entry, inputs }: Deployment, file: string): boolean {
  const path = comparable(file);
  return [entry, ...inputs]
    .map(comparable)
    .some((input) => path === input || path.startsWith(`${input}/`));
}

export function isSameFile(one: string, other: string): boolean {
  return comparable(one) === comparable(other);
}

function comparable(path: string): string {
  return process.platform === 'win32' ? path.replaceAll('\\', '/').toLowerCase() : path;
}
