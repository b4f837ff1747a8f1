// Finds the template renders that went over a file, and traces them on demand.
import { cached, distinctBy } from '../../../../common/src/collections';
import { recentTraceOf, traceOf, type Load, type Rendered } from '../../state';
import { touches } from '../../syntax';
import type { Trace } from '../../template';
import type { Range } from '../../text/spans';
import type { Document } from './document';
import {
  everyUsageOf,
  mostRenders,
  usagesIn,
  usagesOf,
  type FileUsage,
  type LoadedState,
  type WhichEnvironments,
} from './usages';

/** One render of a template, with the load that it is part of. */
export interface LoadedRender {
  readonly load: Load;
  readonly rendered: Rendered;
}

/**
 * The first few renders that went over a range of a file. For a partial, they are those that may
 * have called it.
 */
export function rendersOver(
  document: Document,
  range: Range,
  environments: WhichEnvironments,
): LoadedRender[] {
  return firstRenders(rendersAmong(usagesOf(document, environments), document, range));
}

/** Every render that went over the file in the selected environment. */
export function everyRenderOver(document: Document): LoadedRender[] {
  const whole = { start: 0, end: document.text.length };
  return rendersAmong(everyUsageOf(document), document, whole);
}

/** Keeps the first few renders of each template in each environment. */
export function firstRenders(renders: readonly LoadedRender[]): LoadedRender[] {
  const counts = new Map<string, number>();
  return renders.filter(({ load, rendered }) => {
    const key = `${load.environment} ${rendered.template.start} ${rendered.template.file}`;
    const count = counts.get(key) ?? 0;
    counts.set(key, count + 1);
    return count < mostRenders;
  });
}

function rendersAmong(
  uses: readonly FileUsage[],
  document: Document,
  range: Range,
): LoadedRender[] {
  const firstPass = uses.flatMap(renderOf);
  if (document.role === 'partial') return firstPass;
  const secondPass =
    document.role === 'state' ? distinctBy(uses, ({ visit }) => visit).flatMap(fieldRenders) : [];
  return [...firstPass, ...secondPass].filter(
    ({ rendered: { template } }) =>
      template.file === document.file &&
      (touches(template, range.start) || touches(range, template.start)),
  );
}

/**
 * The renders that loading a state takes, and those of the values files of a sample of its
 * releases.
 */
export function rendersIn(loaded: LoadedState): LoadedRender[] {
  return [...usagesIn(loaded).flatMap(renderOf), ...fieldRenders(loaded)];
}

const reads = new WeakMap<Rendered, Trace['reads']>();

export function traceOfRender({ load, rendered }: LoadedRender): Trace {
  return recentTraceOf(load, rendered);
}

/**
 * Only the keys that a render read. A search through every file and environment uses this, since
 * their whole traces are too much to keep.
 */
export function readsOfRender({ load, rendered }: LoadedRender): Trace['reads'] {
  return cached(reads, rendered, () => traceOf(load, rendered).reads);
}

function renderOf({ load, source: { rendered } }: FileUsage): LoadedRender[] {
  return rendered ? [{ load, rendered }] : [];
}

function fieldRenders({ load, state }: LoadedState): LoadedRender[] {
  return state.releases.flatMap(({ renderedFields }) =>
    renderedFields.map((rendered) => ({ load, rendered })),
  );
}
