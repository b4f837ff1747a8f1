// Judges a rename by trial. It must leave every release as it was but for the name, or else it is
// refused, or says what else changes.
import { groupBy } from '../../../../common/src/collections';
import { listed } from '../../../../common/src/wording';
import { finished } from '../../charts';
import { dotted } from '../../rules';
import { releasePaths, type LoadedRelease } from '../../state';
import { placeKey, type Span } from '../../text/spans';
import type { Snapshot } from '../../workspace';
import { movedPath, type Change } from '../documents/changed-files';
import { fileName, placeName } from '../documents/places';
import { shownField, shownName } from '../documents/secrets';
import { Trial } from '../documents/trial';
import { sidesOf, type Aspect, type ReleaseDifference, type Side } from '../edits/differences';
import { isSerious, newProblems, outcomesOf, overlaps, type Outcome } from '../edits/problems';
import type { Reference } from './names';
import { placeOfName } from './releases';
import type { Mention } from './symbols';

/** Why a name cannot be changed, as a message for the user. */
export interface RenameRefusal {
  readonly refusal: string;
}

interface Renaming {
  readonly kind: Mention['kind'];
  readonly old: string;
  readonly name: string;
  /** The declarations, by `placeKey`. */
  readonly renamed: ReadonlySet<string>;
  readonly references: readonly Reference[];
  /** The references that a template computes. The user is told to change those by hand. */
  readonly computed: readonly Span[];
}

/** A template may well make these from the name on purpose, so they are only mentioned. */
const followingTheName: readonly Aspect[] = ['namespace', 'labels'];

export function judgeRename(
  snapshot: Snapshot,
  change: Change,
  renaming: Renaming,
): RenameRefusal | { warnings: string[] } {
  const trial = new Trial(snapshot, change);
  const outcomes = finished(outcomesOf(trial));
  const judge = new Judge(trial, renaming);
  const refusal =
    judge.namesakes(outcomes) ??
    firstOf(outcomes, (outcome) => judge.clash(outcome)) ??
    firstOf(outcomes, (outcome) => judge.breakage(outcome)) ??
    firstOf(outcomes, (outcome) => judge.newProblem(outcome));
  if (refusal !== undefined) return { refusal };
  return { warnings: [...sideEffects(outcomes), ...judge.clashInOtherEntry(outcomes)] };
}

class Judge {
  private readonly snapshot: Snapshot;

  constructor(
    private readonly trial: Trial,
    private readonly renaming: Renaming,
  ) {
    this.snapshot = trial.snapshot;
  }

  /**
   * A need in a shared base means another release in each state that has the base. Declarations are
   * one release only where they take turns, as in the two sides of an `if`.
   */
  namesakes(outcomes: readonly Outcome[]): string | undefined {
    const all = outcomes.flatMap(({ entry, before }) =>
      sidesOf(before)
        .filter((side) => this.isRenamed(side))
        .map((side) => ({
          ...side,
          entry: entry.file,
          at: placeOfName(this.snapshot, side.release),
        })),
    );
    const readsFile = (entry: string, file: string) =>
      all.some((one) => one.entry === entry && one.at.file === file);
    for (const one of all) {
      const other = all.find(
        ({ at, load, entry }) =>
          at.file !== one.at.file &&
          (load === one.load || (!readsFile(entry, one.at.file) && !readsFile(one.entry, at.file))),
      );
      if (!other || other.state === one.state) continue;
      const { old, references } = this.renaming;
      const meaning = ({ at }: typeof one) =>
        references.filter(({ targets }) => targets.some((target) => overlaps(target, at)));
      const others = new Set(meaning(other).map(({ span }) => placeKey(span)));
      const shared = meaning(one).find(({ span }) => others.has(placeKey(span)))?.span ?? one.at;
      const places = [one, other].map(({ at }) => placeName(this.snapshot, at));
      return `"${old}" at ${placeName(this.snapshot, shared)} means two releases, at ${listed(places)}. Give each state file its own need first.`;
    }
    return undefined;
  }

  /** Helm knows a release by its context, namespace and name, whichever state file declares it. */
  clash({ before, after }: Outcome): string | undefined {
    const [old, next] = [sidesOf(before), sidesOf(after)];
    const mine = old.flatMap((side) => (this.isRenamed(side) && next[side.index]) || []);
    const taken = old.find(
      (side) =>
        !this.isRenamed(side) && mine.some((own) => isSameTarget(own.release, side.release)),
    );
    const place = taken && placeName(this.snapshot, taken.release.declaration);
    return place && `"${this.renaming.name}" is taken, at ${place}.`;
  }

  /** Another entry may be meant for another cluster, so this is no reason to refuse. */
  clashInOtherEntry(outcomes: readonly Outcome[]): string[] {
    const tried = new Set(outcomes.map(({ entry }) => entry.file));
    const others = this.snapshot.entries().filter(({ file }) => !tried.has(file));
    const taken = firstOf(outcomes, ({ before: { environment }, differences }) => {
      const mine = differences.flatMap(({ before, after }) =>
        before && after && this.isRenamed(before) ? after.release : [],
      );
      return others
        .filter((entry) => mine.length > 0 && entry.environments().includes(environment))
        .flatMap((entry) => sidesOf(entry.load(environment)))
        .find(({ release }) => mine.some((own) => isSameTarget(own, release)));
    });
    if (!taken) return [];
    const place = placeName(this.snapshot, taken.release.declaration);
    return [
      `${place} declares "${this.renaming.name}" too. In one cluster, each would overwrite the other.`,
    ];
  }

  breakage({ differences, before: { environment } }: Outcome): string | undefined {
    const where = `In the environment "${environment}"`;
    return firstOf(differences, (difference) => {
      const { before, after, aspects } = difference;
      const subject = before ?? after;
      if (!subject) return undefined;
      const release = `"${shownName(subject.release)}"`;
      if (!before || !after)
        return `${where}, ${release} would ${before ? 'be gone' : 'appear'}. Make this change by hand.`;
      const aspect = aspects.find((one) => !this.isAllowed(one, before, after));
      if (aspect === 'files') return `${where}, ${release} ${this.otherFiles(before, after)}`;
      const what =
        aspect === 'selection' ? `whether ${release} is deployed` : `the ${aspect} of ${release}`;
      return (
        aspect && `${where}, this would change ${what} too. Write that without the name first.`
      );
    });
  }

  newProblem(outcome: Outcome): string | undefined {
    const { files } = this.trial;
    const excused = this.renaming.computed.map((span) => files.spanAfter(span));
    const problem = newProblems(this.trial, outcome).find(
      (one) => isSerious(one) && !excused.some((span) => overlaps(span, one.span)),
    );
    if (!problem) return undefined;
    const file = fileName(this.snapshot, problem.span.file);
    return `In the environment "${outcome.before.environment}", this would cause a problem in ${file}: ${problem.message}`;
  }

  private isRenamed({ release }: Side): boolean {
    const { kind, renamed, old } = this.renaming;
    if (kind !== 'release' || release.name.value !== old) return false;
    return renamed.has(placeKey(placeOfName(this.snapshot, release)));
  }

  private isAllowed(aspect: Aspect, before: Side, after: Side): boolean {
    const { kind, old, name, computed } = this.renaming;
    if (aspect === 'name') return this.isRenamed(before) && after.release.name.value === name;
    if (aspect === 'needs' || aspect === 'selection') return computed.length > 0;
    if (aspect !== 'chart') return followingTheName.includes(aspect);
    const chart = before.release.chart.value;
    return kind === 'repository' && after.release.chart.value === name + chart.slice(old.length);
  }

  private otherFiles(before: Side, after: Side): string {
    const filesOf = ({ load, state, release }: Side) =>
      releasePaths(load, state, release).flatMap(({ files }) => files);
    const { moves } = this.trial.change;
    const [was, is] = [filesOf(before), filesOf(after)];
    const lost = was.find((file) => !is.includes(movedPath(moves, file)));
    const gained = is.find((file) => !was.some((other) => movedPath(moves, other) === file));
    if (gained)
      return `would read ${fileName(this.snapshot, gained)}, which is there already. Move that file away first.`;
    const file = lost === undefined ? 'a file of values' : fileName(this.snapshot, lost);
    return `would lose ${file}, which it finds by the name. Write that path without the name first.`;
  }
}

function isSameTarget(a: LoadedRelease, b: LoadedRelease): boolean {
  const isSame = (field: 'name' | 'namespace' | 'kubeContext') => a[field].value === b[field].value;
  return isSame('name') && isSame('namespace') && isSame('kubeContext');
}

/** Names the keys that change, and never their values, which may be secrets. */
function sideEffects(outcomes: readonly Outcome[]): string[] {
  const partsOf = ({ aspects, values }: ReleaseDifference) => [
    ...aspects.filter((aspect) => followingTheName.includes(aspect)).map((one) => `the ${one}`),
    ...values.filter(({ wasHidden }) => !wasHidden).map(({ path }) => `the value ${dotted(path)}`),
  ];
  const effects = outcomes.flatMap(({ differences }) =>
    differences.flatMap((difference) => {
      const name = difference.after && shownField(difference.after.release.name);
      return partsOf(difference).map((part) => ({ name, part }));
    }),
  );
  const sentences = [...groupBy(effects, ({ name }) => name)].map(
    ([name, own]) => `${listed([...new Set(own.map(({ part }) => part))], 6)} of "${name}"`,
  );
  return sentences.length > 0 ? [`This also changes ${listed(sentences, 4)}.`] : [];
}

function firstOf<Item, Result>(
  items: readonly Item[],
  find: (item: Item) => Result | undefined,
): Result | undefined {
  for (const item of items) {
    const found = find(item);
    if (found !== undefined) return found;
  }
  return undefined;
}
