// Compares the two sides in every environment that either has.
import { isDeepStrictEqual } from 'node:util';
import type { ChangeReport, ReleaseChange } from '../../../common/src/changes-protocol';
import { unknownText } from '../../../common/src/protocol';
import { listed } from '../../../common/src/wording';
import type { Work } from '../charts';
import { selectReleases } from '../state';
import { replacePlaceholders } from '../template';
import { explainFailure, reasonOf } from './explain';
import { isInclude } from './facts';
import { identityOf, writtenText } from './leaves';
import { meaningOf } from './named-files';
import { pairUp, type Pair } from './pairing';
import { changeOf } from './release-change';
import {
  loadIn,
  nameIn,
  shownIdentity,
  subjectsOf,
  type Side,
  type SideLoad,
  type Subject,
} from './side';
import { inputsOf } from './unknown-inputs';

export interface Comparison extends Omit<ChangeReport, 'secrets'> {
  /** The releases, of both sides, that `changes` tells of. */
  readonly subjects: Subject[];
}

export function* compareSides(before: Side, after: Side): Work<Comparison> {
  const all: Comparison = {
    ...{ environments: [], changes: [], subjects: [] },
    ...{ problems: [], notes: [], selectorNotes: [] },
  };
  const entries = [...after.entries, ...before.entries];
  for (const environment of new Set(entries.flatMap((entry) => entry.environments()))) {
    // An environment that one side does not use, such as `default`, may still load there.
    const loadsOf = (side: Side, other: Side) =>
      side.entries
        .filter((entry) =>
          [entry, ...other.entries.filter(({ file }) => file === entry.file)].some((one) =>
            one.environments().includes(environment),
          ),
        )
        .flatMap((entry) => loadIn(side, entry, environment));
    yield* compareLoads(environment, loadsOf(before, after), loadsOf(after, before), all);
  }
  for (const key of ['problems', 'notes', 'selectorNotes'] as const)
    all[key] = [...new Set(all[key])];
  return all;
}

function* compareLoads(
  environment: string,
  before: readonly SideLoad[],
  after: readonly SideLoad[],
  all: Comparison,
): Work<void> {
  const loads = [...before, ...after];
  if (loads.some(({ load, failure }) => failure || load.visits.some(({ state }) => !state.skipped)))
    all.environments.push(environment);

  const doubts = new Map<string, string>();
  for (const loaded of loads) {
    const { side, entry, failure } = loaded;
    if (!failure) continue;
    const isPresent = after.includes(loaded);
    const subject = `${nameIn(side, entry)} does not load in ${environment}${isPresent ? '' : ' at the revision'}`;
    const cause = failure.message ?? explainFailure(loaded, failure.faults);
    (isPresent ? all.problems : all.notes).push(`${subject}: ${cause}`);
    // A mistake that both sides share, in files that are the same, hides no change.
    const isSame = isDeepStrictEqual(filesReadBy(before, entry), filesReadBy(after, entry));
    if (!isSame) doubts.set(entry, `${subject}, so it cannot be compared in full.`);
  }

  const changed = new Map<Subject, ReleaseChange>();
  const found: ReleaseChange[] = [];
  const doubtOf = ({ before, after }: Pair) => doubts.get((after ?? before)?.entry ?? '');
  for (const pair of pairUp(before.flatMap(subjectsOf), after.flatMap(subjectsOf))) {
    const change = changeOf(pair, doubtOf(pair));
    yield;
    if (!change) continue;
    found.push(change);
    all.subjects.push(...[pair.before ?? [], pair.after ?? []].flat());
    if (pair.after) changed.set(pair.after, change);
  }
  all.changes.push(...found, ...unseenReleases(environment, before, after, all.notes));
  for (const loaded of after) all.selectorNotes.push(...selectorNotesOf(loaded, changed));
}

function filesReadBy(loads: readonly SideLoad[], file: string) {
  return loads
    .filter(({ entry }) => entry === file)
    .map(({ side, load, failure }) => [
      failure !== undefined,
      [...load.files].sort().map((path) => [path, meaningOf(side, path)]),
    ]);
}

/** Releases that we cannot see, as in a remote sub-helmfile, stand as one whose name is unknown. */
function unseenReleases(
  environment: string,
  before: readonly SideLoad[],
  after: readonly SideLoad[],
  notes: string[],
): ReleaseChange[] {
  const [old, next] = [gapsIn(before), gapsIn(after)];
  const changed = new Map([...old, ...next].filter(([key]) => !(old.has(key) && next.has(key))));
  for (const [key, { file, reason }] of next)
    if (!changed.has(key))
      notes.push(
        `${file} may have more releases, since ${reason}. Nothing that goes into them has changed.`,
      );
  const byFile = new Map([...changed.values()].map(({ file, reason }) => [file, reason]));
  return [...byFile].map(([file, reason]) => ({
    ...{ environment, name: unknownText, namespace: unknownText, kubeContext: unknownText },
    ...{ change: 'unknown', file, leftInstalled: false, settings: [], values: [] },
    notes: [
      `${file} may have releases that cannot be seen, since ${reason}, and what goes into them has changed.`,
    ],
  }));
}

/** By all that goes into each. */
function gapsIn(loads: readonly SideLoad[]): Map<string, { file: string; reason: string }> {
  const gaps = loads.flatMap((loaded) =>
    loaded.load.visits.flatMap((visit) => {
      const { state } = visit;
      const file = nameIn(loaded.side, state.file);
      const unknowns = state.unknownContent
        .map(({ unknown }) => unknown)
        .filter(({ failed }) => !failed);
      return unknowns.map((unknown) => {
        // A sub-helmfile sees only what its entry hands it. Anything else may read any state value.
        const given = isInclude(state, unknown)
          ? state.includes
              .filter(({ reference }) => reference.unknown?.span.start === unknown.span.start)
              .map(
                ({ node, givenValues }) =>
                  replacePlaceholders(writtenText(node)) + identityOf(givenValues ?? null),
              )
          : state.bases.some((base) => base.unknown) && identityOf(state.values);
        const key = JSON.stringify([file, given, inputsOf({ ...loaded, visit }, [unknown])]);
        return [key, { file, reason: reasonOf(unknown) }] as const;
      });
    }),
  );
  return new Map(gaps);
}

function selectorNotesOf(loaded: SideLoad, changed: ReadonlyMap<Subject, ReleaseChange>): string[] {
  const { load } = loaded;
  const own = [...changed].filter(
    ([subject]) => subject.load === load && subject.fate !== 'ignore',
  );
  const selectors = [...changed.values()].flatMap(({ selector }) => selector ?? []);
  if (own.length === 0) return [];
  const { reached } = selectors.length > 0 ? selectReleases(load, selectors) : { reached: [] };
  const [acted, wanted] = [new Set(reached), new Set(own.map(([{ release }]) => release))];
  const note = (verb: string, from: typeof acted, without: typeof acted) => {
    const names = [...from]
      .filter((one) => !without.has(one))
      .map(({ name }) => shownIdentity(loaded, name));
    return names.length > 0
      ? [`In ${load.environment}, the selectors ${verb} ${listed(names)}.`]
      : [];
  };
  return [...note('may miss', wanted, acted), ...note('also reach', acted, wanted)];
}
