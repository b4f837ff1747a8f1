import { traceOf, type Load, type Rendered } from '../state';
import { touches } from '../syntax';
import type { Trace } from '../template';
import type { Range } from '../text/spans';
import type { Document } from './document';
import { mostRuns } from './sample';
import {
  everyUseOf,
  statesOf,
  usesIn,
  usesOf,
  type LoadedState,
  type Reach,
  type Use,
} from './uses';

/** One run of a template. */
export interface Run {
  readonly load: Load;
  readonly rendered: Rendered;
}

/** The runs that went over a stretch of a file, or may have, where it is a partial. */
export function runsOver(document: Document, range: Range, reach: Reach): Run[] {
  return firstRuns(runsAmong(usesOf(document, reach), document, range, reach));
}

/** All that went over the file in the selected environment. */
export function everyRunOver(document: Document): Run[] {
  const whole = { start: 0, end: document.text.length };
  return runsAmong(everyUseOf(document), document, whole, 'selected');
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

function runsAmong(uses: readonly Use[], document: Document, range: Range, reach: Reach): Run[] {
  const firstPass = uses.flatMap(runOf);
  if (document.role === 'partial') return firstPass;
  const secondPass = document.role === 'state' ? statesOf(document, reach).flatMap(fieldRuns) : [];
  return [...firstPass, ...secondPass].filter(
    ({ rendered: { template } }) =>
      template.file === document.file &&
      (touches(template, range.start) || touches(range, template.start)),
  );
}

/** The runs that loading a state takes, and the values of a sample of its releases. */
export function runsIn(loaded: LoadedState): Run[] {
  return [...usesIn(loaded).flatMap(runOf), ...fieldRuns(loaded)];
}

const traces = new WeakMap<Rendered, Trace>();
const reads = new WeakMap<Rendered, Trace['reads']>();

export function traceOfRun({ load, rendered }: Run): Trace {
  const trace = traces.get(rendered) ?? traceOf(load, rendered);
  traces.set(rendered, trace);
  return trace;
}

/** For a search through every file and environment, whose whole traces are too much to keep. */
export function readsOfRun({ load, rendered }: Run): Trace['reads'] {
  const found = reads.get(rendered) ?? (traces.get(rendered) ?? traceOf(load, rendered)).reads;
  reads.set(rendered, found);
  return found;
}

function runOf({ load, source: { rendered } }: Use): Run[] {
  return rendered ? [{ load, rendered }] : [];
}

function fieldRuns({ load, state }: LoadedState): Run[] {
  return state.releases.flatMap(({ renderedFields }) =>
    renderedFields.map((rendered) => ({ load, rendered })),
  );
}
