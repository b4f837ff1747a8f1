// The user's guards: read-only mode, protected names, and releases that are never destroyed.
import { labelsOf, matchSelector, parseSelector } from '../../../../common/src/selectors';
import type { Target } from '../../cluster/model/types';
import type { Guards } from '../model/host';
import { nameOf, PlanRefusal, type Subject } from '../model/plan';

type Guarded = Pick<Subject, 'target' | 'release'>;

/** The names that the user must type before these releases are changed. */
export function protectedNames(environment: string, targets: Target[], guards: Guards): string[] {
  if (isProtected(environment, guards.protectedEnvironments)) return [environment];
  const contexts = new Set(targets.map(({ context }) => context));
  return [...contexts].filter((context) => isProtected(context, guards.protectedContexts));
}

/** Why nothing may be changed, if the user has not typed every protected name. */
export function untypedNameProblem(
  namesToType: string[],
  typedNames: string[],
): string | undefined {
  const name = namesToType.find((one) => !typedNames.includes(one));
  return name && `${name} is protected, and its name was not typed.`;
}

export function refuseReadOnly({ readOnly }: Guards): void {
  if (!readOnly) return;
  throw new PlanRefusal('Read-only mode is on, so nothing is changed in any cluster.', {
    setting: 'guards.readOnly',
  });
}

/** Digits end a word as punctuation does, so `prod` covers `prod2` and `euProd`, not `product`. */
function isProtected(name: string, patterns: string[]): boolean {
  const spellings = [name, name.replace(/([a-z])([A-Z])/g, '$1-$2')];
  return patterns.some((pattern) => {
    const body = pattern.replace(/[\\^$.+?()[\]{}|]/g, '\\$&').replace(/\*+/g, '.*');
    const word = new RegExp(`(?<![a-z])${body}(?![a-z])`, 'i');
    return pattern !== '' && spellings.some((spelling) => word.test(spelling));
  });
}

/** The selector that forbids uninstalling this release, if one does. */
export function neverDestroyMatch(
  { target, release }: Guarded,
  guards: Guards,
): string | undefined {
  // A release that names no namespace is still guarded by the one that it is in.
  const labels = new Map(release && labelsOf(release))
    .set('name', { value: target.name })
    .set('namespace', { value: target.namespace });
  // A chart that only helmfile could name may be the guarded one.
  const knowsChart = !release?.unknown.some(({ field }) => field === 'chart');
  return guards.neverDestroy.find((selector) => {
    const { terms, errors } = parseSelector(selector);
    const known = terms.filter(({ key }) => key !== 'chart' || knowsChart);
    if (errors.length === 0) return matchSelector(known, labels);
    throw new PlanRefusal(
      `The guard "${selector}" is no selector, so nothing is uninstalled until it is corrected. ` +
        'Write key=value or key!=value, joined by commas, with no spaces.',
      { setting: 'guards.neverDestroy' },
    );
  });
}

export function refuseNeverDestroy(subject: Guarded, guards: Guards): void {
  const shield = neverDestroyMatch(subject, guards);
  if (shield === undefined) return;
  throw new PlanRefusal(
    `${nameOf(subject)} is never destroyed: it matches the guard "${shield}".`,
    { setting: 'guards.neverDestroy' },
  );
}
