// Finds the files that only a run opens, and a load does not: those behind references, patches,
// post-renderers, and the charts that a local chart is built from.
import { releaseFiles, type Load } from '../../state';
import { readString } from '../../state/schema';
import { resolvePath } from '../../text/paths';
import { entryOf } from '../../yaml';
import { kustomizeLists } from './requirements';

/** The providers of references that read a local file. A path may hold a template's actions. */
const fileReference = /ref\+(file|sops|tfstate):\/\/((?:\{\{.*?\}\}|[^\s"'?#+,\]}])*)/g;
const localDependency = /^[\s-]*(?:.*[{,]\s*)?repository:\s*["']?file:\/\/([^\s"',}]+)/gm;
const kustomizations = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
const pathOutside = /(?<=^|[\s"'[,=])\.\.\/[^\s"',\]]*/g;

/** Files and folders that exist. `read` are the files that the load has read. */
export function indirectInputs(
  load: Load,
  read: Iterable<string>,
  charts: Iterable<string>,
): string[] {
  const { files } = load.options;
  const textOf = (file: string) => {
    const content = files.stat(file) === 'file' ? files.read(file) : undefined;
    return content && 'text' in content ? content.text : '';
  };
  const states = load.visits.map(({ state }) => state);

  let referenced = [...read].flatMap((file) => referencesIn(textOf(file)));
  // Rendering every release's values is slow, and only a path that a template makes needs it.
  if (referenced.some((path) => path === '' || /\{\{|%/.test(path))) {
    const rendered = states.flatMap((state) => [
      ...state.parts,
      ...state.valuesFiles,
      ...state.releases.flatMap((release) => releaseFiles(load, state, release)),
    ]);
    referenced = [
      ...referenced,
      ...[...new Set(rendered)].flatMap(({ text }) => referencesIn(text)),
    ];
  }
  // A reference starts from helmfile's working folder, which is not always that of its state.
  const starts = new Set(states.flatMap(({ cwd, folder }) => [cwd, folder]));
  const found = [...new Set(referenced)]
    .flatMap((path) => [...starts].map((start) => resolvePath(start, path)))
    .filter((path) => files.stat(path) === 'file');

  const folders = new Set(charts);
  for (const { releases, folder, helmDefaults } of states) {
    const beside = (path: string | undefined) => (path ? [resolvePath(folder, path)] : []);
    for (const { lists, fields } of releases) {
      const renderer = fields.get('postRenderer') ?? helmDefaults.get('postRenderer');
      const named = [...kustomizeLists.flatMap((key) => lists.get(key) ?? []), renderer?.value];
      found.push(
        ...named
          .flatMap((node) => beside(readString(node)))
          .filter((path) => files.stat(path) === 'file'),
      );
      for (const node of lists.get('dependencies') ?? [])
        for (const path of beside(readString(entryOf(node, 'chart')?.value))) folders.add(path);
    }
  }
  // A set's iterator also visits what is added on the way.
  for (const folder of folders) {
    if (files.stat(folder) !== 'folder') continue;
    const dependencies = textOf(resolvePath(folder, 'Chart.yaml')).matchAll(localDependency);
    const bases = kustomizations.flatMap(
      (name) => textOf(resolvePath(folder, name)).match(pathOutside) ?? [],
    );
    for (const path of [...[...dependencies].map(([, path = '']) => path), ...bases])
      folders.add(resolvePath(folder, path));
  }
  return [
    ...found,
    ...[...folders].filter((path) => ['file', 'folder'].includes(files.stat(path))),
  ];
}

function referencesIn(text: string): string[] {
  // A reference to a state of Terraform's ends with the address of a value in it.
  return [...text.matchAll(fileReference)].map(([, provider, path = '']) =>
    provider === 'tfstate' ? path.replace(/\/[^/]*$/, '') : path,
  );
}
