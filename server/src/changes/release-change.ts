// Says what has happened to one release: whether it comes, goes or moves, and what differs in it.
import type {
  ChangeKind,
  ReleaseChange,
  ReleaseIdentity,
} from '../../../common/src/changes-protocol';
import { formatSelector, isExpressible } from '../../../common/src/selectors';
import { compareContent, failureOf, limitsOf } from './content';
import { reasonOf } from './explain';
import { ReleaseFacts } from './facts';
import { differingObjects } from './objects';
import { targetOf, type Pair } from './pairing';
import { nameIn, shownIdentity, type Subject } from './side';

type Details = Pick<ReleaseChange, 'change' | 'notes'> & Partial<ReleaseChange>;

const identityFields = ['name', 'namespace', 'kubeContext'];
const switchFields = ['presence', 'enabled', 'installed'];

/** `doubt` says why a side may have more than we can see. Without a change, there is no result. */
export function changeOf(pair: Pair, doubt: string | undefined): ReleaseChange | undefined {
  const { before, after } = pair;
  const subject = after ?? before;
  const isInstalled = before?.fate === 'install' || after?.fate === 'install';
  let details = detailsOf(pair);
  if (doubt && (details || isInstalled))
    details = { ...details, change: 'unknown', notes: [doubt, ...(details?.notes ?? [])] };
  if (!subject || !details) return undefined;
  const {
    change,
    from,
    leftInstalled = false,
    settings = [],
    values = [],
    objects,
    notes,
  } = details;
  return {
    environment: subject.load.environment,
    ...identityOf(subject),
    change,
    file: nameIn(subject.side, subject.state.file),
    ...{ from, leftInstalled, settings, values, notes },
    objects: objects?.map(({ change, kind, name, fields, before, after }) => ({
      ...{ change, kind, name, fields, before, after },
    })),
    selector: after && after.fate !== 'ignore' ? selectorOf(after) : undefined,
  };
}

function detailsOf({ before, after }: Pair): Details | undefined {
  if (before?.fate === 'install' && after?.fate === 'install') return kept(before, after);
  if (after?.fate === 'install') return appearing(after, before ? 'enabled' : 'added');
  if (after?.fate === 'uninstall' && before?.fate !== 'uninstall') {
    const notes = ['A sync uninstalls it.'];
    return { change: 'disabled', notes, objects: before && objectsOf(before, 'before') };
  }
  if (before?.fate !== 'install') return undefined;
  const notes = [
    after
      ? 'A sync passes it over, and leaves it installed. "installed: false" would uninstall it.'
      : 'A sync leaves it installed. Destroy it first, or keep it with "installed: false".',
  ];
  return { change: after ? 'disabled' : 'removed', leftInstalled: true, notes };
}

function kept(before: Subject, after: Subject): Details | undefined {
  const isMoved = targetOf(before) !== targetOf(after);
  const facts = [new ReleaseFacts(before), new ReleaseFacts(after)] as const;
  const { verdict, ...content } = compareContent(facts, isMoved);
  if (!isMoved) return verdict && { ...content, change: verdict };
  const doubts = [before, after].flatMap((subject) => doubtsAbout(subject, identityFields));
  const warning =
    'A sync installs a new release, and leaves the old one installed. Destroy that first.';
  return {
    ...content,
    change: doubts.length > 0 ? 'unknown' : 'moved',
    from: identityOf(before),
    leftInstalled: true,
    notes: [...doubts, warning, ...content.notes],
  };
}

function appearing(subject: Subject, change: ChangeKind): Details {
  const facts = new ReleaseFacts(subject);
  const doubts = doubtsAbout(subject, switchFields);
  const failure = failureOf(facts);
  return {
    change: doubts.length > 0 ? 'unknown' : change,
    settings: facts.settings
      .filter(({ path: [key] }) => key === 'chart' || key === 'version')
      .map(({ path, shown }) => ({ key: String(path), after: shown })),
    objects: objectsOf(subject, 'after', facts),
    notes: [...doubts, ...(failure ? [failure] : limitsOf([facts]))],
  };
}

/** The objects of a release that only one side installs. */
function objectsOf(subject: Subject, side: 'before' | 'after', facts?: ReleaseFacts) {
  if (subject.fate !== 'install') return undefined;
  const rendering = (facts ?? new ReleaseFacts(subject)).rendering();
  if (rendering.kind !== 'rendered') return undefined;
  const { manifests } = rendering;
  return side === 'before' ? differingObjects(manifests, []) : differingObjects([], manifests);
}

function doubtsAbout({ release }: Subject, fields: readonly string[]): string[] {
  return release.unknowns
    .filter(({ field }) => fields.includes(field))
    .slice(0, 1)
    .map(
      ({ unknown }) => `Whether and where it is installed is unknown, since ${reasonOf(unknown)}.`,
    );
}

function identityOf(subject: Subject): ReleaseIdentity {
  const { name, namespace, kubeContext } = subject.release;
  return {
    name: shownIdentity(subject, name),
    namespace: shownIdentity(subject, namespace),
    kubeContext: shownIdentity(subject, kubeContext),
  };
}

/** By its labels, since a label of the user's may take the place of the built-in one. */
function selectorOf(subject: Subject): string | undefined {
  const terms = ['name', 'namespace'].flatMap((key) => {
    const label = subject.release.labels.get(key);
    const term = { key, value: label ? shownIdentity(subject, label) : '', negated: false };
    return isExpressible(term) ? term : [];
  });
  return terms[0]?.key === 'name' ? formatSelector(terms) : undefined;
}
