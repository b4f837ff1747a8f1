// Finds references to files and local charts, and makes the document's links of them.
import { cached, distinctBy } from '../../../../common/src/collections';
import { localChart, releasePaths, stateFilesIn } from '../../state';
import { folderOf, resolvePath } from '../../text/paths';
import { placeKey, type Span } from '../../text/spans';
import type { Snapshot } from '../../workspace';
import { syntaxIn, type Document } from '../documents/document';
import { keyPatterns } from '../documents/key-patterns';
import { unquoted } from '../documents/places';
import { filesOf, nearestStates, type LoadedState } from '../documents/usages';
import { referencedFiles } from './file-references';
import { firstArguments, namesAt, type Reference, type ReferenceFinder } from './names';

/** Finds the paths of files and local charts. Each target is the very start of a file. */
export const pathReferences: ReferenceFinder = (snapshot, loaded, file) => {
  const { state } = loaded;
  const repositories = new Set(state.repositories.map(({ name }) => name?.value));
  const written = [
    ...namesAt(snapshot, state, keyPatterns.path),
    ...namesAt(snapshot, state, keyPatterns.chart).filter(
      ({ text }) => !repositories.has(text.split('/')[0]),
    ),
  ].filter(({ text, span }) => text !== '' && span.file === (file ?? span.file));

  // The loader knows what a glob or a template leads to, but only for what this load has read.
  let resolved: Map<string, string[]> | undefined;
  const references = written.map(({ text, span }) => {
    const plain = filesAt(snapshot, resolvePath(state.folder, text));
    if (plain.length > 0) return referenceTo(span, plain);
    resolved ??= resolvedPaths(snapshot, loaded);
    return referenceTo(span, resolved.get(placeKey(span)) ?? []);
  });
  const readers = file === undefined ? filesOf(state) : [file];
  return [
    ...references,
    ...readers.flatMap((reader) => filesRead(snapshot, reader)),
    ...referencedFiles(snapshot, loaded, file),
  ];
};

function resolvedPaths(snapshot: Snapshot, { load, state }: LoadedState): Map<string, string[]> {
  const byPlace = new Map<string, string[]>();
  const add = (origin: Span | undefined, paths: readonly string[]) => {
    if (!origin) return;
    const key = placeKey(unquoted(snapshot, origin));
    cached(byPlace, key, () => []).push(...paths.flatMap((path) => filesAt(snapshot, path)));
  };
  for (const { path, files } of [
    ...state.bases,
    ...state.valuesPaths,
    ...state.includes.map(({ reference }) => reference),
    ...state.releases.flatMap((release) => releasePaths(load, state, release)),
  ]) {
    add(path.origin, files);
  }
  for (const release of state.releases) {
    const chart = localChart(load, state, release);
    if (chart) add(release.chart.origin, [chart.folder]);
  }
  return byPlace;
}

function filesRead(snapshot: Snapshot, reader: string): Reference[] {
  const { actions, template } = syntaxIn(snapshot, reader);
  return (actions.length > 0 ? firstArguments(template, ['readFile', 'isFile']) : []).map((path) =>
    referenceTo(
      unquoted(snapshot, path),
      filesAt(snapshot, resolvePath(folderOf(reader), path.value)),
    ),
  );
}

/** An editor cannot open a folder, so a folder leads to what helmfile reads in it. */
function filesAt({ files }: Snapshot, path: string): readonly string[] {
  const kind = files.stat(path);
  if (kind !== 'folder') return kind === 'file' ? [path] : [];
  const main = ['Chart.yaml', 'kustomization.yaml'].map((name) => `${path}/${name}`);
  const found = main.find((file) => files.stat(file) === 'file');
  return found ? [found] : stateFilesIn(files, path);
}

function referenceTo(span: Span, files: readonly string[]): Reference {
  const targets = [...new Set(files)].map((file) => ({ file, start: 0, end: 0 }));
  return { span, targets };
}

/**
 * Makes a link of each path that leads to exactly one file. For any other path, Go to Definition
 * lists the files.
 */
export function links(document: Document): { span: Span; file: string }[] {
  const found = nearestStates(document)
    .flatMap((loaded) => pathReferences(document.snapshot, loaded, document.file))
    .flatMap(({ span, targets: [target, another] }) =>
      target && !another ? { span, file: target.file } : [],
    );
  return distinctBy(found, ({ span }) => placeKey(span)).sort(
    (a, b) => a.span.start - b.span.start,
  );
}
