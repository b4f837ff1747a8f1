// Finds every path that is written in the workspace's files, with the folder that it starts from.
// It goes by the text, so that it also sees branches that no environment takes.
import { cached, distinctBy } from '../../../../common/src/collections';
import {
  localChart,
  releasePaths,
  type LoadedRelease,
  type PathReference,
  type State,
} from '../../state';
import { nodesAt } from '../../syntax';
import { folderOf, isPartialName, resolvePath } from '../../text/paths';
import { placeKey, spanIn, type Span } from '../../text/spans';
import type { Snapshot } from '../../workspace';
import { syntaxIn } from '../documents/document';
import { keyPatterns } from '../documents/key-patterns';
import { unquoted } from '../documents/places';
import { filesOf, loadsOf, statesIn, usagesIn, type LoadedState } from '../documents/usages';
import { firstArguments, namesAt } from './names';

export interface WrittenPath {
  /** The path alone, without quotes or a scheme. */
  readonly span: Span;
  readonly base: string;
  /** The file that `base` is the folder of, and moves along with. */
  readonly anchor: string | undefined;
  /**
   * Whether the text may be something else, such as a repository's chart or a program's name. It is
   * then a path only if it leads somewhere, and needs a `./` to stay one.
   */
  readonly isDoubtful?: boolean;
  /** What the loads have found there, which tells where a glob or a template leads. */
  readonly found?: readonly string[] | undefined;
}

/** A path as one load followed it. */
export interface FollowedPath {
  readonly origin: Span;
  readonly files: readonly string[];
  readonly release?: LoadedRelease;
}

const release = 'releases|templates.*';
const otherPaths = [`${release}.chartPath|valuesPathPrefix`];
const commands = [
  ...['hooks.*', `${release}.hooks.*`].flatMap((hook) => [`${hook}.command`, `${hook}.args.*`]),
  `${release}.postRenderer`,
  'helmDefaults.postRenderer',
  'helmBinary|kustomizeBinary',
];
const fileFunctions = ['readFile', 'readDir', 'readDirEntries', 'isFile', 'isDir', 'exec'];
const fileReference = /\b(?:secret)?ref\+(?:file|sops):\/\/([^\s"'#?+{]+)/g;

export function writtenPaths(snapshot: Snapshot): WrittenPath[] {
  const states = statesIn(loadsOf(snapshot.entries(), 'all'));
  const found = new Map<string, Set<string>>();
  const keyOf = (state: State, span: Span) => `${state.file} ${placeKey(span)}`;
  for (const loaded of states) {
    for (const { origin, files } of followedPaths(loaded)) {
      const known = cached(found, keyOf(loaded.state, unquoted(snapshot, origin)), () => new Set());
      for (const file of files) known.add(file);
    }
  }
  const inStates = distinctBy(states, ({ state }) => filesOf(state).join('\n')).flatMap(
    ({ state }) =>
      pathsOfState(snapshot, state).map((path) => ({
        ...path,
        found: [...(found.get(keyOf(state, path.span)) ?? [])],
      })),
  );
  const charts = new Set(states.flatMap(localChartsOf));
  return [
    ...inStates,
    ...pathsOfTexts(snapshot, states),
    ...[...charts].flatMap((folder) => dependenciesOf(snapshot, folder)),
  ];
}

export function followedPaths({ load, state }: LoadedState): FollowedPath[] {
  const followed = ({ path, files }: PathReference) => ({ origin: path.origin, files });
  const { bases, valuesPaths, includes } = state;
  return [
    ...[...bases, ...valuesPaths, ...includes.map(({ reference }) => reference)].map(followed),
    ...state.releases.flatMap((one) => {
      const chart = localChart(load, state, one);
      const { origin = one.declaration } = one.chart;
      return [
        ...releasePaths(load, state, one).map(followed),
        ...(chart?.exists ? [{ origin, files: [chart.folder] }] : []),
      ].map((path) => ({ ...path, release: one }));
    }),
  ];
}

function pathsOfState(snapshot: Snapshot, state: State): WrittenPath[] {
  const at = (patterns: readonly string[]) => namesAt(snapshot, state, patterns);
  const hasPrefix = state.releases.some(({ fields }) => fields.has('valuesPathPrefix'));
  const from = { base: state.folder, anchor: state.file };
  // A word such as `test` in a command is no path, even beside a folder of that name.
  const programs = at(commands).filter(({ text }) => /^[^\s-]\S*[./]\w|^\.\.?\//.test(text));
  return [
    // Behind a prefix, a path does not start from the folder of the state.
    ...at([...keyPatterns.path, ...otherPaths]).map(({ span }) => ({
      ...from,
      span,
      isDoubtful: hasPrefix,
    })),
    ...[...at(keyPatterns.chart), ...programs].map(({ span }) => ({
      ...from,
      span,
      isDoubtful: true,
    })),
  ];
}

/** The paths that templates hand to functions, and those of references to secrets. */
function pathsOfTexts(snapshot: Snapshot, states: readonly LoadedState[]): WrittenPath[] {
  const usages = distinctBy(
    states.flatMap((loaded) => usagesIn(loaded)),
    ({ state, source }) => `${state.file} ${source.span.file} ${source.rendered?.folder}`,
  );
  return usages.flatMap(({ state, source: { span, rendered } }) => {
    const ownerOf = (folder: string, ...files: string[]) => ({
      base: folder,
      anchor: files.find((file) => folderOf(file) === folder),
    });
    const references = [...(snapshot.text(span.file) ?? '').matchAll(fileReference)].map(
      ({ index, 0: whole, 1: path = '' }) => ({
        ...ownerOf(state.cwd, state.file),
        span: { ...span, start: index + whole.length - path.length, end: index + whole.length },
      }),
    );
    if (!rendered) return references;
    const partials = (snapshot.files.list(rendered.folder) ?? []).filter(isPartialName);
    const calls = [span.file, ...partials.map((name) => resolvePath(rendered.folder, name))]
      .flatMap((file) => firstArguments(syntaxIn(snapshot, file).template, fileFunctions))
      .map((literal) => ({
        ...ownerOf(rendered.folder, span.file, state.file),
        span: unquoted(snapshot, literal),
        isDoubtful: /\bexec\s+$/.test(
          snapshot.text(literal.file)?.slice(Math.max(0, literal.start - 20), literal.start) ?? '',
        ),
      }));
    return [...references, ...calls];
  });
}

function localChartsOf({ load, state }: LoadedState): string[] {
  return state.releases.flatMap((one) => localChart(load, state, one)?.folder ?? []);
}

function dependenciesOf(snapshot: Snapshot, folder: string): WrittenPath[] {
  const [file, scheme] = [resolvePath(folder, 'Chart.yaml'), 'file://'];
  return nodesAt(syntaxIn(snapshot, file).parts, 'dependencies.*.repository').flatMap(
    ({ value }) =>
      value?.text.startsWith(scheme)
        ? {
            span: spanIn({ file }, { start: value.start + scheme.length, end: value.end }),
            base: folder,
            anchor: file,
          }
        : [],
  );
}
