// Makes a deployment of the real helmfile's answer. Our own load only lends it keys and declarations,
// so the answer holds where that load has unknowns, has failed, or has given nothing at all.
import { groupBy } from '../../../../common/src/collections';
import {
  unknownText,
  type Deployment,
  type Release,
  type SecretPlace,
  type Selection,
} from '../../../../common/src/protocol';
import { reachableReleases, reachedReleases } from '../../../../common/src/reach';
import { secretReference } from '../../../../common/src/secrets';
import { labelsOf, matchSelectors, parseSelector } from '../../../../common/src/selectors';
import type { Files } from '../../state';
import { readString } from '../../state/schema';
import { folderOf, nativePath, normalizePath, resolvePath } from '../../text/paths';
import { entryOf, locateIn, parseYaml } from '../../yaml';
import { readBuild, type BuiltRelease } from './build-output';
import { resolveStates, uniqueKeys, type ResolvedState } from './built-states';

export const keysOf = (releases: readonly { key: string }[]) => releases.map(({ key }) => key);

/** Stands for all of a release's values, where we cannot tell which of them are secret. */
export const everyPlace: SecretPlace[] = [{ path: [] }];

/** `build` is the output of `helmfile build`. The result still has the fingerprint of `own`. */
export function resolveDeployment(
  own: Deployment,
  build: string,
  disk: { files: Files; folders: readonly string[] },
): Deployment {
  const resolved = resolveStates(own, readBuild(build, own.cwd, own.environment), disk);
  const ownReleases = groupBy(own.releases, ({ state }) => state);
  const releases = resolved.flatMap((one) =>
    resolveReleases(one, ownReleases.get(one.state.key) ?? [], own.gaps, disk.files),
  );
  const states = resolved.map(({ state, built }) => ({
    ...state,
    inputs: union(state.inputs, [state.file], filesAmong(built.paths, state.file, disk.files)),
  }));
  return {
    ...own,
    states,
    releases,
    gaps: [],
    failures: [],
    resolved: { overruled: own.failures },
    inputs: union(own.inputs, ...[...states, ...releases].map(({ inputs }) => inputs)),
    secrets: union(own.secrets, ...resolved.map(({ built }) => built.passwords)),
  };
}

/** Applies selectors to a deployment that has no unknowns, such as one that helmfile resolved. */
export function selectResolved(deployment: Deployment, selectors: readonly string[]): Selection {
  const parsed = selectors.map(parseSelector);
  const error = parsed.flatMap(({ errors }) => errors)[0]?.message;
  if (error !== undefined) return { error, matched: [], reached: [], undecided: [] };
  const command = parsed.map(({ terms }) => terms);
  const matched = deployment.releases.filter(
    (release) => release.enabled && matchSelectors(command, labelsOf(release)),
  );
  const reached = reachedReleases(reachableReleases(deployment), command);
  return { matched: keysOf(matched), reached: keysOf(reached), undecided: [] };
}

function resolveReleases(
  { state, built }: ResolvedState,
  own: readonly Release[],
  gaps: Deployment['gaps'],
  files: Files,
): Release[] {
  const left = new Set(own);
  const paired = new Map<BuiltRelease, Release>();
  for (const fits of pairings) {
    for (const real of built.releases.filter((one) => !paired.has(one))) {
      for (const release of left) {
        if (!fits(release, real.fields)) continue;
        paired.set(real, release);
        left.delete(release);
        break;
      }
    }
  }
  const keyFor = uniqueKeys(own);
  const start = { line: 0, character: 0 };
  const gap = gaps.find(({ place }) => place?.file === state.file)?.place;
  const resolved = built.releases.map((real): Release => {
    const { fields, paths, fetchesSecrets } = real;
    const ours = paired.get(real);
    const localChart =
      ours?.chart === fields.chart ? ours.localChart : chartOnDisk(fields.chart, state.file, files);
    const valuesFiles = filesAmong(paths, state.file, files);
    const refersToSecret = (file: string) => secretReference.test(textOf(file, files));
    const hidesSecrets = !ours && (fetchesSecrets || valuesFiles.some(refersToSecret));
    return {
      ...fields,
      key: ours?.key ?? keyFor(`${state.key}:${fields.id}`),
      state: state.key,
      localChart,
      inputs: union(ours?.inputs, valuesFiles, localChart && [localChart.folder]),
      declaration: ours?.declaration ?? gap ?? { file: state.file, range: { start, end: start } },
      secretPlaces: hidesSecrets ? everyPlace : undefined,
      unknown: [],
    };
  });
  // helmfile does not print the releases that an entry's `selectors` filter out, so ours are kept.
  const selectors = state.selectors?.map((text) => parseSelector(text).terms) ?? [];
  const filtered = [...left].filter(
    (release) =>
      selectors.length > 0 &&
      release.unknown.length === 0 &&
      !(release.enabled && matchSelectors(selectors, labelsOf(release))),
  );
  const byId = groupBy([...resolved, ...filtered], ({ id }) => id);
  for (const release of resolved)
    release.needs = release.needs.flatMap((id) => keysOf(byId.get(id) ?? []));
  return [...resolved, ...filtered];
}

/** The ways to tell that a release of ours is one of helmfile's. The surest is tried first, for all releases. */
const pairings: ((ours: Release, real: BuiltRelease['fields']) => boolean)[] = [
  (ours, real) => ours.id === real.id && ours.chart === real.chart,
  (ours, real) =>
    (['name', 'namespace', 'chart'] as const).every(
      (field) => ours[field] === unknownText || ours[field] === real[field],
    ),
  (ours, real) => ours.name === real.name,
];

function chartOnDisk(chart: string, stateFile: string, files: Files): Release['localChart'] {
  const folder = besideState(chart, stateFile);
  if (chart === '' || files.stat(folder) !== 'folder') return undefined;
  const manifest = textOf(resolvePath(folder, 'Chart.yaml'), files);
  const [root] = parseYaml(manifest, locateIn('')).documents;
  return { folder: nativePath(folder), version: readString(entryOf(root, 'version')?.value) };
}

/** The written paths that lead to a file. The others are remote, or missing. */
function filesAmong(paths: string[], stateFile: string, files: Files): string[] {
  return paths
    .map((path) => besideState(path, stateFile))
    .filter((path) => files.stat(path) === 'file')
    .map((path) => nativePath(path));
}

function besideState(path: string, stateFile: string): string {
  return resolvePath(folderOf(normalizePath(stateFile)), path);
}

function textOf(file: string, files: Files): string {
  const content = files.read(normalizePath(file));
  return 'text' in content ? content.text : '';
}

function union(...lists: (string[] | undefined)[]): string[] {
  return [...new Set(lists.flatMap((list) => list ?? []))];
}
