// Which chart version a release asks for, and which one Helm's records hold.
import type { Release } from '../../../../common/src/protocol';
import { parseVersion } from '../../../../common/src/versions';
import type { Clusters } from '../../cluster/clusters';
import { DeadServers } from '../../cluster/model/dead-servers';
import type { Target } from '../../cluster/model/types';
import { mapInParallel } from '../../util/concurrency';
import { isInstalled } from './observe';
import type { Plan, Subject } from './plan';

/** A version is unset where there is no such record, or it could not be read. */
export interface RecordedVersions {
  installed?: string;
  /** That of the revision which a rollback puts back. */
  restored?: string;
}

/** The one version that the files allow, if they do. To Helm, `1.2` is a range. */
export function pinnedVersion({ localChart, version }: Release): string | undefined {
  // Helm ignores `version` for a chart on disk.
  if (localChart) return localChart.version;
  const bare = version.replace(/^\s*=?\s*|\s+$/g, '');
  return /^v?\d+\.\d+\.\d+/.test(bare) && parseVersion(bare) ? bare : undefined;
}

/** Whether the same files may give another chart tomorrow. */
export function leavesVersionOpen(release: Release): boolean {
  return !release.localChart && pinnedVersion(release) === undefined;
}

/** By subject id. As a rule this is one request for each installed release. It never rejects. */
export async function recordedVersions(
  { records }: Clusters,
  { subjects, steps }: Plan,
): Promise<Record<string, RecordedVersions>> {
  const restoredRevisions = new Map(
    steps.flatMap(({ action, changes }) =>
      'revision' in action ? changes.map(({ subject }) => [subject.id, action.revision]) : [],
    ),
  );
  const versionAt = async (target: Target, revision: number | undefined) =>
    revision === undefined
      ? undefined
      : (await records.read(target, revision))?.payload?.chart.version;
  // After a failed upgrade, the newest record has the version that did not get there.
  const servingRevision = async ({ target, seen: { record } }: Subject) => {
    const all = record?.status === 'deployed' ? [] : await records.revisions(target);
    return (all.findLast(({ status }) => status === 'deployed') ?? record)?.revision;
  };

  const found: Record<string, RecordedVersions> = {};
  const deadServers = new DeadServers();
  const read = async (subject: Subject) => {
    const { id, target } = subject;
    const serving = isInstalled(subject) ? await servingRevision(subject) : undefined;
    const [installed, restored] = await Promise.all([
      versionAt(target, serving),
      versionAt(target, restoredRevisions.get(id)),
    ]);
    found[id] = { installed, restored };
  };
  await mapInParallel(
    subjects.filter(({ seen }) => seen.record),
    (subject) => deadServers.ask(subject.target, () => read(subject)).catch(() => undefined),
  );
  return found;
}
