// Puts into words why a side does not load, and why something is unknown.
import { cached } from '../../../common/src/collections';
import { diagnose, explainFaults, type Diagnostic } from '../rules';
import type { Fault, Load } from '../state';
import { replacePlaceholders, type Unknown } from '../template';
import { linesOf } from '../text/lines';
import { textOf } from './named-files';
import { nameIn, type SideLoad } from './side';

const diagnoses = new WeakMap<Load, readonly Diagnostic[]>();

/** The first fault, as `check` words it, with its place. */
export function explainFailure({ side, load }: SideLoad, faults: readonly Fault[]): string {
  const onError = (error: unknown) => {
    throw error;
  };
  const diagnostics = cached(diagnoses, load, () => diagnose(load, { onError }));
  const [first] = explainFaults(faults, diagnostics);
  if (!first) return '"helmfile-ls check" says why.';
  const { file, start } = first.span;
  const line = linesOf(textOf(side, file)).positionAt(start).line + 1;
  return `${nameIn(side, file)}:${line}: ${replacePlaceholders(first.message)}`;
}

/** A clause that can follow "since". The loader knows of hidden files only from Restricted Mode. */
export function reasonOf({ reason }: Unknown): string {
  return reason.replace(
    /outside the workspace.*/,
    'outside the repository, or git cannot give it without a filter or a fetch',
  );
}
