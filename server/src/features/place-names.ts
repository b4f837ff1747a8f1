import { isInside, relativePath } from '../text/paths';
import type { Span } from '../text/spans';
import type { Snapshot } from '../workspace';

/** `path:line`, from the workspace folder. */
export function placeName(snapshot: Snapshot, span: Span): string {
  return `${fileName(snapshot, span.file)}:${lineOf(snapshot, span)}`;
}

export function fileName({ folders }: Snapshot, file: string): string {
  const folder = folders.find((candidate) => isInside(file, candidate));
  return (folder && relativePath(folder, file)) || file;
}

/** Counted from 1. */
export function lineOf(snapshot: Snapshot, { file, start }: Span): number {
  return snapshot.lines(file).positionAt(start).line + 1;
}
