import { traceOf, type Release, type Rendered } from '../state';
import type { Trace } from '../template';
import type { Document } from './document';
import { touches, type Range } from './syntax';
import { statesOf, usesOf, type LoadedState, type Reach } from './uses';

/** One run of a template. */
export interface Run extends LoadedState {
  readonly rendered: Rendered;
  /** The release that it was run for, in a values file or in the second pass. */
  readonly release?: Release | undefined;
}

/** A values template can run for a thousand releases. The first few tell enough. */
const RUNS_PER_ENVIRONMENT = 20;

/** The runs that went over a stretch of a file, or may have, where it is a partial. */
export function runsOver(document: Document, range: Range, reach: Reach): Run[] {
  const counts = new Map<string, number>();
  return allRunsOver(document, range, reach).filter(({ load, rendered }) => {
    const key = `${load.environment} ${rendered.template.start} ${rendered.template.file}`;
    const count = counts.get(key) ?? 0;
    counts.set(key, count + 1);
    return count < RUNS_PER_ENVIRONMENT;
  });
}

export function allRunsOver(document: Document, range: Range, reach: Reach): Run[] {
  const firstPass = usesOf(document, reach).flatMap((use) =>
    use.source.rendered ? [{ ...use, rendered: use.source.rendered }] : [],
  );
  if (document.role === 'partial') return firstPass;
  const secondPass = statesOf(document, reach).flatMap((loaded) =>
    loaded.state.releases.flatMap((release) =>
      release.renderedFields.map((rendered) => ({ ...loaded, release, rendered })),
    ),
  );
  return [...firstPass, ...secondPass].filter(
    ({ rendered: { template } }) =>
      template.file === document.file &&
      (touches(template, range.start) || touches(range, template.start)),
  );
}

export function traceOfRun({ load, rendered }: Pick<Run, 'load' | 'rendered'>): Trace {
  return traceOf(load, rendered);
}
