// Finds the edits that give a release another version of its chart, and all else that they change.
import type { ChartVersion } from '../../../../common/src/chart-protocol';
import { satisfiesConstraint } from '../../../../common/src/version-ranges';
import { chosenFrom, isExact, type ReleaseInLoad } from '../../charts';
import type { TextEdit } from '../../rules';
import type { Load, LoadedRelease } from '../../state';
import { lineBreakOf, lineEnd, lineStart, nextLineStart } from '../../text/lines';
import { spanOf, type Span } from '../../text/spans';
import type { Snapshot } from '../../workspace';
import { entryOf } from '../../yaml';
import { unquoted } from '../documents/places';
import { loadAfter, loadsTouchedBy } from '../documents/trial';

export interface Move {
  readonly load: Load;
  readonly release: LoadedRelease;
  /** The release after the edits. Undefined where it is gone. */
  readonly after: LoadedRelease | undefined;
}

/**
 * The edit of the place where the version really comes from. `written` is the version or the range as
 * the files have it. It is undefined where no text of the workspace gives it, as with an OS variable.
 */
export function versionEdit(
  snapshot: Snapshot,
  subject: ReleaseInLoad,
  written: string,
  version: string,
  available: readonly ChartVersion[],
): TextEdit | undefined {
  const { load, release } = subject;
  // A range stays one, as long as it then comes to this very version.
  const range = `${/^[~^](?=[\w.]+$)/.exec(written)?.[0] ?? ''}${version}`;
  const wanted = chosenFrom(available, range)?.version === version ? range : version;
  const gives = (edit: TextEdit | undefined) => {
    const after = edit && releaseIn(loadAfter(snapshot, load, [edit]), release.key);
    const [text, own] = [after?.writtenVersion.value, after?.chart.value];
    const isRight = text
      ? text === version || chosenFrom(available, text)?.version === version
      : own?.endsWith(`:${version}`);
    return isRight ? edit : undefined;
  };
  if (written === '') return gives(newVersionLine(snapshot, release, version));
  // A template may put the `v` or the `~` before what the values have.
  const bare = (text: string) => text.replace(/^[~^]?v?/, '');
  const whole = sourceOf(snapshot, subject, written);
  const part = whole ? undefined : sourceOf(snapshot, subject, bare(written));
  return gives(whole ? { span: whole, text: wanted } : part && { span: part, text: bare(version) });
}

/**
 * A version can pass through values, variables and helpers. So every place that has its text gets a
 * number of its own, and the one that the release then has tells where it comes from.
 */
function sourceOf(
  snapshot: Snapshot,
  { load, release }: ReleaseInLoad,
  text: string,
): Span | undefined {
  const locks = new Set(load.visits.map(({ state }) => state.lockFile));
  const word = new RegExp(`(?<![\\w.])${text.replace(/\W/g, '\\$&')}(?![\\w.+-])`, 'g');
  const places = [...load.files]
    .filter((file) => text !== '' && !locks.has(file))
    .flatMap((file) =>
      [...(snapshot.text(file) ?? '').matchAll(word)].map(({ index }) => ({
        file,
        start: index,
        end: index + text.length,
      })),
    );
  const edits = places.map((span, index) => ({ span, text: `98765.${index}.0` }));
  const after = releaseIn(loadAfter(snapshot, load, edits), release.key);
  const [, index] =
    /98765\.(\d+)\.0/.exec(`${after?.writtenVersion.value} ${after?.chart.value}`) ?? [];
  return index === undefined ? undefined : places[Number(index)];
}

function newVersionLine(
  snapshot: Snapshot,
  { node }: LoadedRelease,
  version: string,
): TextEdit | undefined {
  const key =
    (entryOf(node, 'chart')?.merged ? undefined : entryOf(node, 'chart')) ?? entryOf(node, 'name');
  if (!key || node.kind !== 'map') return undefined;
  const { file, start } = key.key.origin;
  const text = snapshot.text(file) ?? '';
  if (node.flow) return { span: { file, start, end: start }, text: `version: ${version}, ` };
  const end = lineEnd(text, start);
  const indent = ' '.repeat(start - lineStart(text, start));
  return {
    span: { file, start: end, end },
    text: `${lineBreakOf(text)}${indent}version: ${version}`,
  };
}

/**
 * The edit that pins the version in the release's lock file. Unlike `helmfile deps`, it leaves every
 * other range where it is. helmfile does not check the lock's digest.
 */
export function lockEdit(
  snapshot: Snapshot,
  { state, release }: ReleaseInLoad,
  version: string,
  others: readonly TextEdit[],
): TextEdit | undefined {
  const { origin } = release.version;
  if (!origin || origin.file !== state.lockFile) return undefined;
  const replacing = { span: unquoted(snapshot, spanOf(origin)), text: version };
  // Another release may still need the old version, and then the lock lists both.
  const text = snapshot.text(origin.file) ?? '';
  const start = [...text.slice(0, origin.start).matchAll(/^ *- /gm)].at(-1)?.index ?? 0;
  const item =
    text.slice(start, replacing.span.start) +
    version +
    text.slice(replacing.span.end, nextLineStart(text, origin.start));
  const adding = { span: { file: origin.file, start, end: start }, text: item };
  const isLocked = (load: Load) => !load.faults.some(({ kind }) => kind === 'not-locked');
  return [replacing, adding].find((edit) =>
    loadsTouchedBy(snapshot, [edit]).every(
      (load) => !isLocked(load) || isLocked(loadAfter(snapshot, load, [...others, edit])),
    ),
  );
}

/** Whether the lock file alone keeps a release from this version. */
export function isWithinRange(written: string, version: string): boolean {
  return !isExact(written) && satisfiesConstraint(written || '*', version) === true;
}

/** The releases whose chart or version the edits change, in every environment. */
export function movesOf(snapshot: Snapshot, edits: readonly TextEdit[]): Move[] {
  const identity = (one: LoadedRelease | undefined) =>
    one && [one.chart, one.writtenVersion, one.version].map(({ value }) => value).join('\n');
  return loadsTouchedBy(snapshot, edits).flatMap((load) => {
    const edited = new Map(
      releasesIn(loadAfter(snapshot, load, edits)).map((release) => [release.key, release]),
    );
    return releasesIn(load)
      .map((release) => ({ load, release, after: edited.get(release.key) }))
      .filter(({ release, after }) => identity(release) !== identity(after));
  });
}

function releasesIn({ visits }: Load): LoadedRelease[] {
  return visits.flatMap(({ state }) => state.releases);
}

function releaseIn(load: Load, key: string): LoadedRelease | undefined {
  return releasesIn(load).find((release) => release.key === key);
}
