import type { Range } from '../source';
import { traceOf, type Load, type Rendered } from '../state';
import type { Trace } from '../template';
import type { Document } from './document';
import { touches } from './syntax';
import { statesOf, usesIn, usesOf, type LoadedState, type Reach, type Use } from './uses';

/** One run of a template. */
export interface Run {
  readonly load: Load;
  readonly rendered: Rendered;
}

/** A values template can run for a thousand releases. The first few tell enough. */
export const mostRuns = 20;

/** The runs that went over a stretch of a file, or may have, where it is a partial. */
export function runsOver(document: Document, range: Range, reach: Reach): Run[] {
  return firstRuns(allRunsOver(document, range, reach));
}

/** The first few of each template in each environment. */
export function firstRuns(runs: readonly Run[]): Run[] {
  const counts = new Map<string, number>();
  return runs.filter(({ load, rendered }) => {
    const key = `${load.environment} ${rendered.template.start} ${rendered.template.file}`;
    const count = counts.get(key) ?? 0;
    counts.set(key, count + 1);
    return count < mostRuns;
  });
}

export function allRunsOver(document: Document, range: Range, reach: Reach): Run[] {
  const firstPass = usesOf(document, reach).flatMap(runOf);
  if (document.role === 'partial') return firstPass;
  const secondPass = document.role === 'state' ? statesOf(document, reach).flatMap(fieldRuns) : [];
  return [...firstPass, ...secondPass].filter(
    ({ rendered: { template } }) =>
      template.file === document.file &&
      (touches(template, range.start) || touches(range, template.start)),
  );
}

/** Every run that loading a state and its releases' values takes. */
export function runsIn(loaded: LoadedState): Run[] {
  return [...usesIn(loaded).flatMap(runOf), ...fieldRuns(loaded)];
}

export function traceOfRun({ load, rendered }: Run): Trace {
  return traceOf(load, rendered);
}

function runOf({ load, source: { rendered } }: Use): Run[] {
  return rendered ? [{ load, rendered }] : [];
}

function fieldRuns({ load, state }: LoadedState): Run[] {
  return state.releases.flatMap(({ renderedFields }) =>
    renderedFields.map((rendered) => ({ load, rendered })),
  );
}
