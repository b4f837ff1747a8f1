// What the confirmation says of a release's chart version.
import type { Release } from '../../../../common/src/protocol';
import { isInstalled } from '../model/observe';
import { isSyncing, type Step, type Subject } from '../model/plan';
import { leavesVersionOpen, pinnedVersion, type RecordedVersions } from '../model/versions';

interface VersionNote {
  /** Such as `3.1.2 → 4.0.0`. Empty where there is nothing to say. */
  text: string;
  /** The version changes, or may. */
  isNews: boolean;
}

const unread = 'unknown';

/** `last` is the last step that changes the release. */
export function versionNote(
  subject: Subject,
  last: Step | undefined,
  { installed, restored }: RecordedVersions = {},
): VersionNote {
  const { release, previewedVersion } = subject;
  const change = (next: string): VersionNote => {
    if (!isInstalled(subject)) return { text: next, isNews: false };
    if (installed === next) return { text: next, isNews: false };
    return { text: `${installed || unread} → ${next}`, isNews: true };
  };
  if (last && 'revision' in last.action) return change(restored || unread);
  const syncs = last?.action.kind === 'helmfile' && isSyncing(last.action.verb);
  if (!syncs || !release?.installed) return { text: installed ?? '', isNews: false };
  if (!leavesVersionOpen(release)) {
    const pinned = pinnedVersion(release);
    // A folder of manifests, or a kustomization, has no version of its own.
    return pinned ? change(pinned) : { text: '', isNews: false };
  }
  const { outcome, cause } = opennessOf(release);
  const { text } = change(previewedVersion ?? outcome);
  return { text: `${text}${previewedVersion ? ', as previewed' : ''} (${cause})`, isNews: true };
}

function opennessOf({ chart, version, unknown }: Release) {
  if (unknown.some(({ field }) => field === 'version' || field === 'chart')) {
    return { outcome: unread, cause: 'only helmfile can tell which is declared' };
  }
  if (version) return { outcome: 'the newest match', cause: `the range ${version} is declared` };
  // An address may name an archive, a commit, a tag or a digest.
  const isAddress = /^(?!oci:)\w+:[:/]|[:@][^/]*$/.test(chart);
  const outcome = isAddress ? 'what its address holds' : 'the newest';
  return { outcome, cause: 'no version is declared' };
}
