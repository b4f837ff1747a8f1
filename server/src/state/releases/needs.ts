// Release ids, and the resolving of `needs` with its faults: undefined needs, duplicate releases
// and cycles.
import { groupBy } from '../../../../common/src/collections';
import { unknownText } from '../../../../common/src/protocol';
import {
  isCertain,
  isUnknown,
  type Effective,
  type Need,
  type LoadedRelease,
  type Written,
} from '../model';
import { unknownConditionOnItem } from '../model/marks';
import type { LoadNotes } from '../sources/load-notes';

type Identity = Pick<LoadedRelease, 'name' | 'namespace' | 'idContext'>;

export function releaseId(context: string, namespace: string, name: string): string {
  if (context) return `${context}/${namespace}/${name}`;
  return namespace ? `${namespace}/${name}` : name;
}

/** The id that a `needs` item stands for. What it leaves out is taken from the release that has it. */
function qualifyNeed(text: string, dependent: Identity): string {
  const context = dependent.idContext.value;
  if (!text.includes('/')) return releaseId(context, dependent.namespace.value, text);
  const pieces = text.split('/');
  const [namespace = '', name = ''] = pieces.splice(-2);
  return releaseId(pieces.length > 0 ? pieces.join('/') : context, namespace, name);
}

/** The shortest `needs` item by which one release can name another. */
export function shortestNeed(dependent: Identity, target: Identity): string {
  const name = target.name.value;
  const namespaced = `${target.namespace.value}/${name}`;
  const full = `${target.idContext.value}/${namespaced}`;
  const id = qualifyNeed(full, dependent);
  return [name, namespaced].find((text) => qualifyNeed(text, dependent) === id) ?? full;
}

/** A release whose `needs` are yet to be resolved, and those needs as they are written. */
export interface UnresolvedRelease {
  readonly release: Omit<LoadedRelease, 'needs'> & { needs: readonly Need[] };
  readonly written: readonly Written<string>[];
}

/**
 * Fills in the `needs` of a state's releases. `isComplete` says that no fault or unknown keeps a
 * release of the state from us.
 */
export function resolveNeeds(
  notes: LoadNotes,
  all: readonly UnresolvedRelease[],
  isComplete: boolean,
): void {
  const releases = all.map(({ release }) => release);
  const tokens = new Map<Effective, string>();
  // An unknown namespace or context that a state gives all its releases is still the same for each.
  const token = (field: Effective): Effective => {
    if (!field.unknown) return field;
    if (!tokens.has(field)) tokens.set(field, `${unknownText}${tokens.size}`);
    return { value: tokens.get(field) ?? '' };
  };
  const identityOf = (release: LoadedRelease): Identity =>
    hasUnknownPart(release.id)
      ? {
          name: token(release.name),
          namespace: token(release.namespace),
          idContext: token(release.idContext),
        }
      : release;

  const byId = groupBy(releases, (release) => {
    if (!hasUnknownPart(release.id)) return release.id;
    const { idContext, namespace, name } = identityOf(release);
    return releaseId(idContext.value, namespace.value, name.value);
  });

  let mayExist: ((id: string) => boolean) | undefined;
  for (const { release, written } of all) {
    if (written.length === 0) continue;
    const identity = identityOf(release);
    release.needs = written.map((item) => {
      const id = qualifyNeed(item.value, release);
      const targets = byId.get(identity === release ? id : qualifyNeed(item.value, identity)) ?? [];
      // An unknown or an earlier fault may be the reason why a need has no target.
      if (targets.length === 0 && isComplete && !(mayExist ??= existenceTest(releases))(id)) {
        const stops = isCertain(release) && !unknownConditionOnItem(item.node) ? 'run' : 'nothing';
        const detail = { kind: 'undefined-need', release, id, written: item.value } as const;
        notes.report(item.origin, detail, stops);
      }
      return { written: item, id, targets };
    });
  }
  for (const duplicates of byId.values())
    if (duplicates.length > 1) reportDuplicates(notes, duplicates);
  reportCycles(notes, releases);
}

function hasUnknownPart(id: string): boolean {
  return id.includes(unknownText);
}

/**
 * Gives a test of whether some release may turn out to have an id, once its unknowns are known. The
 * name must fit in any case.
 */
function existenceTest(releases: readonly LoadedRelease[]): (id: string) => boolean {
  const names = new Set(releases.map(({ name }) => name.value));
  const namesOfUnknownIds = new Set(
    releases.filter(({ id }) => hasUnknownPart(id)).map(({ name }) => name.value),
  );
  return (id) => {
    const name = id.slice(id.lastIndexOf('/') + 1);
    return (
      hasUnknownPart(name) ||
      names.has(unknownText) ||
      (hasUnknownPart(id) ? names : namesOfUnknownIds).has(name)
    );
  };
}

/**
 * Reports releases with the same id. Those under an unknown condition are left out, as they are
 * usually the two sides of one `if`.
 */
function reportDuplicates(notes: LoadNotes, duplicates: readonly LoadedRelease[]): void {
  const isOn = (release: LoadedRelease) => release.enabled && !isUnknown(release, 'enabled');
  const certain = duplicates.filter(isCertain);
  const firstOn = certain.find(isOn);
  let first: LoadedRelease | undefined;
  for (const release of certain) {
    const clashes = firstOn !== undefined && firstOn !== release && isOn(release);
    const earlier = clashes ? firstOn : first;
    if (earlier) {
      const detail = { kind: 'duplicate-release', release, first: earlier } as const;
      notes.report(release.declaration, detail, clashes ? 'list' : 'nothing');
    }
    first ??= release;
  }
}

/**
 * Reports cycles of needs. It searches depth first without recursion, since a chain of needs may be
 * thousands long.
 */
function reportCycles(notes: LoadNotes, releases: readonly LoadedRelease[]): void {
  const done = new Set<LoadedRelease>();
  const reported = new Set<LoadedRelease>();
  const depths = new Map<LoadedRelease, number>();
  const path: { release: LoadedRelease; next: number }[] = [];
  const enter = (release: LoadedRelease) => {
    depths.set(release, path.push({ release, next: 0 }) - 1);
  };

  for (const start of releases) {
    if (start.needs.length > 0 && !done.has(start)) enter(start);
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const need = step.release.needs[step.next++];
      if (!need) {
        path.pop();
        depths.delete(step.release);
        done.add(step.release);
        continue;
      }
      const target = unknownConditionOnItem(need.written.node)
        ? undefined
        : need.targets.find(isCertain);
      if (!target || done.has(target)) continue;
      const depth = depths.get(target);
      if (depth === undefined) enter(target);
      else if (!reported.has(target) && !reported.has(step.release)) {
        const cycle = path.slice(depth).map(({ release }) => release);
        for (const release of cycle) reported.add(release);
        notes.report(need.written.origin, { kind: 'need-cycle', releases: cycle }, 'run');
      }
    }
  }
}
