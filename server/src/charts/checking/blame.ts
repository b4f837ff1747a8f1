// Finds the user's value behind something that a template did. It makes one value after another
// unknown, and sees whether the template still does it.
import type { KeyPath } from '../../state/schema';
import type { Value } from '../../template';
import type { Work } from '../model/chart';
import { unknownSince } from '../model/installation';
import type { ChartRun } from '../rendering/run';
import type { TemplateOutput } from '../rendering/templates';
import { entriesOf } from '../values/entries';

/** How much a trial changed: nothing, the conditions around the thing, or the thing itself. */
export const Sway = { none: 0, condition: 1, cause: 2 } as const;

/** The most values that are tried for one question. */
const mostTrials = 200;

export interface Suspect {
  readonly path: KeyPath;
  readonly isLeaf: boolean;
}

/**
 * The value that sways the template most, and of those the deepest. `maybe` spares the trial of a
 * map or a list in which nothing can be the one.
 */
export function* blame(
  run: ChartRun,
  output: TemplateOutput,
  swayOf: (trial: TemplateOutput) => number,
  maybe: (value: Value) => boolean = () => true,
): Work<Suspect | undefined> {
  const unknown = unknownSince('it is being tried');
  let best: (Suspect & { sway: number }) | undefined;
  let trials = 0;
  function* visit(container: Value, above: KeyPath): Work<void> {
    for (const [step, value] of entriesOf(container)) {
      const path = [...above, step];
      if (!maybe(value) || !run.hasRead(output, path) || trials++ >= mostTrials) continue;
      const trial = run.trial(output, path, unknown);
      yield;
      const sway = trial ? swayOf(trial) : Sway.none;
      if (sway === Sway.none) continue;
      const isBetter =
        !best || sway > best.sway || (sway === best.sway && path.length > best.path.length);
      if (isBetter) best = { path, sway, isLeaf: entriesOf(value).length === 0 };
      yield* visit(value, path);
    }
  }
  yield* visit(run.given, []);
  return best;
}
