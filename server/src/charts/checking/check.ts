// Holds the values of one release against its chart.
import type { ClusterFacts } from '../../../../common/src/protocol';
import {
  fieldOf,
  isValidReleaseName,
  withOwnWords,
  type Load,
  type LoadedRelease,
  type ReleaseNotes,
  type State,
} from '../../state';
import type { ValueMap } from '../../template';
import { nameOf } from '../../text/paths';
import type { ChartFinder } from '../finding';
import { findingKeys } from '../keys/chart-keys';
import type { KeyCursor } from '../keys/key-cursor';
import { sortKeys, type SortedKeys } from '../keys/unused';
import { type Chart, type Work } from '../model/chart';
import { installationOf } from '../model/installation';
import { checksSchema, optionOf } from '../release';
import { givenValues } from '../values/given';
import { isSilent, verdictAfter, verdictOn, type Verdict } from './verdict';

export interface ValuesCheck extends SortedKeys {
  /** What the user wrote, merged. `placeOf` knows its entries. */
  readonly given: ValueMap;
  /** What the chart knows. Undefined where that cannot be told. */
  readonly keys?: KeyCursor | undefined;
  readonly verdict?: Verdict | undefined;
}

export interface CheckOptions {
  /** Undefined where it is not at hand. */
  readonly chart: Chart | undefined;
  readonly cluster?: ClusterFacts | undefined;
  /** Leaves out the verdict, for a caller that asks only about keys. */
  readonly keysOnly?: boolean | undefined;
  /** With these, `given` may come from stand-ins, unless there is a verdict that says something. */
  readonly notes?: ReleaseNotes | undefined;
}

export function* checkValues(
  finder: ChartFinder,
  load: Load,
  state: State,
  release: LoadedRelease,
  options: CheckOptions,
): Work<ValuesCheck> {
  const { chart, cluster, keysOnly, notes } = options;
  let written;
  try {
    written = givenValues(finder, load, state, release, notes);
  } catch (error) {
    return { given: new Map(), unused: [], read: [], verdict: verdictAfter(error) };
  }
  const { values: given, layers, faults } = written;
  yield;
  const known = chart && layers.length > 0 ? yield* findingKeys(chart) : undefined;
  const keys = known?.isComplete ? known.top(given) : undefined;
  const { unused, read } = sortKeys(layers, given, keys);
  // A file that is half-typed or missing says little of what its author means.
  if (!chart || faults.some(({ stops }) => stops !== 'nothing')) return { given, unused: [], read };

  // helmfile adds these subcharts to the chart, and we do not see them.
  const added = (release.lists.get('dependencies') ?? []).map(
    (node) => fieldOf(node, 'alias')?.value || nameOf(fieldOf(node, 'chart')?.value ?? ''),
  );
  if (added.length > 0) {
    const theirs = [...added, 'global', 'tags'];
    return {
      given,
      keys,
      read,
      unused: unused.filter(({ path }) => !theirs.includes(String(path[0]))),
    };
  }
  if (
    keysOnly ||
    hasUnseenValues(state, release) ||
    !(release.name.unknown ?? isValidReleaseName(release.name.value))
  )
    return { given, keys, unused, read };
  const installation = installationOf(load, state, release, finder.helmVersion, {
    cluster,
    assumesNothing: true,
  });
  const isChecked = checksSchema(state, release);
  yield;
  if (notes && notes.standIns.length > 0) {
    // Most releases have nothing wrong, and a quick run with no more than the chart can read tells that.
    const names = keys?.namesThatMatter();
    const ownNotes = withOwnWords(load, state, release, notes, names);
    const own = givenValues(finder, load, state, release, ownNotes).values;
    yield;
    const verdict = yield* verdictOn(chart, own, installation, isChecked, names);
    if (isSilent(verdict)) return { given, keys, unused, read, verdict };
    // What a verdict says is about the release's own values, and may quote them.
    return yield* checkValues(finder, load, state, release, { ...options, notes: undefined });
  }
  const verdict = yield* verdictOn(chart, given, installation, isChecked);
  return { given, keys, unused, read, verdict };
}

/** Helm may get more values than the files give, and among them one that the chart requires. */
function hasUnseenValues(state: State, release: LoadedRelease): boolean {
  const flag = /^(--set|--values|-f|--re(use|set-then-reuse)-values)/;
  return (
    optionOf(state, release, 'reuseValues') === 'true' ||
    [...state.helmArgs, ...state.syncArgs].some((text) =>
      text.split(/\s+/).some((word) => flag.test(word)),
    )
  );
}
