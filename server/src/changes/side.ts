// One side of a comparison, and the releases that it has in an environment.
import { isHarmlessVariable, maskText } from '../../../common/src/secrets';
import type { ChartFiles, ChartFinder, ReleaseInLoad } from '../charts';
import { isSecretField } from '../features/documents/secrets';
import {
  listReleases,
  selectReleases,
  variablesReadBy,
  type Effective,
  type Fault,
  type Load,
  type Visit,
} from '../state';
import { relativePath } from '../text/paths';
import type { EntryLoader } from '../workspace/entry-loader';

export interface Side {
  readonly files: ChartFiles;
  readonly charts: ChartFinder;
  readonly entries: readonly EntryLoader[];
  /** The top folder of the repository. */
  readonly top: string;
  /** The paths at which the two sides may differ. */
  readonly touched: readonly string[];
}

export interface SideLoad {
  readonly side: Side;
  readonly entry: string;
  readonly load: Load;
  /** Set where helmfile would fail on it. What it declares may then be incomplete. */
  readonly failure?: { readonly faults: readonly Fault[]; readonly message: string | undefined };
}

export interface Subject extends SideLoad, ReleaseInLoad {
  readonly visit: Visit;
  /** What a sync does with the release. */
  readonly fate: 'install' | 'uninstall' | 'ignore';
}

/** There is none for an environment that only the other side has. */
export function loadIn(side: Side, entry: EntryLoader, environment: string): SideLoad[] {
  const load = entry.load(environment);
  const { faults: all, message, exitCode } = listReleases(load, []);
  const faults = all.filter(isRealFault);
  if (exitCode !== 1 || (faults.length === 0 && message === undefined))
    return [{ side, entry: entry.file, load }];
  // A file that takes any name for an environment has none for which its values file is missing.
  const lacksEnvironment =
    !entry.choices().includes(environment) ||
    (environment === 'default' && !entry.environments().includes(environment));
  return lacksEnvironment ? [] : [{ side, entry: entry.file, load, failure: { faults, message } }];
}

/** A variable that only the deploying job has is an unknown here, and no mistake in the files. */
export function isRealFault(fault: Fault): boolean {
  return (
    fault.stops !== 'nothing' && !(fault.kind === 'template' && fault.fault.kind === 'missing-env')
  );
}

export function subjectsOf(loaded: SideLoad): Subject[] {
  const { reached, undecided } = selectReleases(loaded.load, []);
  const acted = new Set([...reached, ...undecided]);
  return loaded.load.visits.flatMap((visit) =>
    visit.state.releases.map((release): Subject => {
      const fate = !acted.has(release) ? 'ignore' : release.installed ? 'install' : 'uninstall';
      return { ...loaded, visit, state: visit.state, release, fate };
    }),
  );
}

export function nameIn({ files, top }: Side, file: string): string {
  return relativePath(top, files.realPath(file)) || '.';
}

/**
 * A field that says where a release goes. One that is made from a variable is masked, unless all
 * of it is written in its file or comes from a variable such as `NAMESPACE`.
 */
export function shownIdentity({ load, side }: SideLoad, field: Effective): string {
  if (!isSecretField(field)) return field.value;
  const rest = variablesReadBy(load)
    .filter(([name, value]) => value && isHarmlessVariable(name))
    .reduce((text, [, value]) => text.replaceAll(value, ' '), field.value);
  const content = field.origin && side.files.read(field.origin.file);
  const written = content && 'text' in content ? content.text : '';
  const words = rest.match(/[\p{L}\d]+/gu) ?? [];
  return words.every((word) => written.includes(word)) ? field.value : maskText;
}

/** The fields that `shownIdentity` masks. A chart may copy them into its objects. */
export function secretIdentityOf(subject: Subject): string[] {
  const { name, namespace, kubeContext } = subject.release;
  return [name, namespace, kubeContext]
    .filter((field) => shownIdentity(subject, field) !== field.value)
    .map(({ value }) => value);
}
