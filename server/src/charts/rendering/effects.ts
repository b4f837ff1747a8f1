// Finds the lines of a manifest that each of the user's values made. Values pass through variables,
// loops and helpers, so it does not follow them: it changes one, and looks at what changes.
import { diffArrays } from 'diff';
import { isContainer, placeOf } from '../../state';
import type { KeyPath } from '../../state/schema';
import { Int64, Unknown, type Value } from '../../template';
import { spanOf, type Span } from '../../text/spans';
import { unknownSince } from '../model/installation';
import { entriesOf } from '../values/entries';
import type { Manifest } from './manifests';
import type { ChartRun } from './run';
import type { TemplateOutput } from './templates';

export interface ValueEffect {
  readonly path: KeyPath;
  /** Undefined for an item of a list. */
  readonly key: Span | undefined;
  readonly value: Span;
  /** The lines of the manifest's text, from 0. */
  readonly lines: readonly number[];
}

/** The most values that are tried for one template. */
const mostTrials = 300;
/** Outputs that differ in more lines than this are not compared. */
const mostEdits = 2000;

/** Lines count from the start of the whole output. */
export function effectsOn(run: ChartRun, output: TemplateOutput): ValueEffect[] {
  const before = output.text.split('\n');
  const effects: ValueEffect[] = [];
  let trials = 0;
  const visit = (container: Value, above: KeyPath) => {
    if (!isContainer(container)) return;
    for (const [step, value] of entriesOf(container)) {
      const [path, place] = [[...above, step], placeOf(container, step)];
      if (!run.hasRead(output, path)) continue;
      if (entriesOf(value).length > 0) visit(value, path);
      else if (place && trials++ < mostTrials) {
        const after = run.trial(output, path, otherThan(value))?.text.split('\n');
        const lines = after ? linesLost(before, after) : [];
        const { keyOrigin, origin } = place;
        if (lines.length > 0)
          effects.push({ path, key: keyOrigin && spanOf(keyOrigin), value: spanOf(origin), lines });
      }
    }
  };
  visit(run.given, []);
  return effects;
}

/** The effects on one manifest of an output, with lines that count from its start. */
export function effectsWithin(
  effects: readonly ValueEffect[],
  output: TemplateOutput,
  { start, text }: Manifest,
): ValueEffect[] {
  const firstLine = output.text.slice(0, start).split('\n').length - 1;
  const count = text.split('\n').length;
  return effects.flatMap((effect) => {
    const lines = effect.lines
      .map((line) => line - firstLine)
      .filter((line) => line >= 0 && line < count);
    return lines.length > 0 ? { ...effect, lines } : [];
  });
}

function otherThan(value: Value): Value {
  if (typeof value === 'boolean') return !value;
  if (typeof value === 'number') return value + 1;
  if (value instanceof Int64) return new Int64(value.value + 1n);
  // Every line of a text changes, since each may become a line of the manifest.
  // Its actions stay, or a text for `tpl` would fail.
  if (typeof value === 'string')
    return (
      value.replace(/\{\{[^]*?\}\}|\w+/g, (word) => `${word}x`) + (/\w/.test(value) ? '' : 'x')
    );
  return unknownSince(value instanceof Unknown ? 'it is another unknown' : 'it is being tried');
}

function linesLost(before: string[], after: string[]): number[] {
  let line = 0;
  return (diffArrays(before, after, { maxEditLength: mostEdits }) ?? []).flatMap(
    ({ added, removed, count }) => {
      if (added) return [];
      line += count;
      return removed ? Array.from({ length: count }, (_, index) => line - count + index) : [];
    },
  );
}
