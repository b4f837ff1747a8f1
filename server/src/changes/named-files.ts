// Finds what a text that we do not run may read: the files and the state values that it names.
import { createHash } from 'node:crypto';
import { cached } from '../../../common/src/collections';
import { hasActions, type ValueMap } from '../template';
import { folderOf, isInside, resolvePath } from '../text/paths';
import { locateIn, parseYaml } from '../yaml';
import { leavesOf, pathText, writtenText, type Leaf } from './leaves';
import { nameIn, type Side } from './side';

const largestFile = 8 * 1024 * 1024;
const leavesByValues = new WeakMap<ValueMap, Leaf[]>();
const listingFiles = ['kustomization.yaml', 'kustomization.yml', 'Kustomization', 'Chart.yaml'];

/** As `filesAt`, for each word of the texts that is a path from the folder. */
export function filesNamedIn(side: Side, folder: string, texts: readonly string[]): string[] {
  return filesAt(
    side,
    texts.flatMap((text) => pathsIn(folder, text)),
  );
}

/**
 * A line for each file that may differ between the sides, and that lies at or under these paths. A
 * kustomization and a chart name further files, which count too.
 */
export function filesAt(side: Side, paths: readonly string[]): string[] {
  const { files } = side;
  const named = new Set(paths.map((path) => files.realPath(path)));
  for (const path of named) {
    if (files.stat(path) !== 'folder') continue;
    for (const name of listingFiles)
      for (const other of pathsIn(path, textOf(side, `${path}/${name}`)))
        named.add(files.realPath(other));
  }
  const all = [...named];
  return side.touched
    .filter((file) => all.some((path) => isInside(file, path) || isInside(path, file)))
    .filter((file) => files.stat(file) !== 'missing')
    .map((file) => `${nameIn(side, file)} ${meaningOf(side, file)}`);
}

/** A word such as `.` or `/` is left out, since it would stand for every change. */
function pathsIn(folder: string, text: string): string[] {
  const words = text.replace(/[\w+]+:\/\//g, ' ').match(/[\p{L}\d_.@~/-]+/gu) ?? [];
  return words.map((word) => resolvePath(folder, word)).filter((path) => !isInside(folder, path));
}

/** The state values that a template names, for one that helmfile renders only during a run. */
export function valuesNamedIn(text: string, values: ValueMap): string[] {
  if (!hasActions(text)) return [];
  return [...text.matchAll(/\.(?:State)?Values((?:\.\w+)*)/g)].map(([name, keys = '']) => {
    const path = keys.split('.').slice(1);
    // The leaves of the whole tree know the ciphertext of a value, which the value itself does not.
    const leaves = cached(leavesByValues, values, () => leavesOf(values)).filter((leaf) =>
      path.every((key, index) => (leaf.path[index] ?? key) === key),
    );
    return [name, ...leaves.map((leaf) => `${pathText(leaf.path)} ${leaf.identity}`).sort()].join(
      ' ',
    );
  });
}

/** A digest of a file. That of YAML or of a template leaves out its comments. */
export function meaningOf(side: Side, file: string): string {
  const bytes = side.files.bytes(file, largestFile);
  if ('problem' in bytes) return bytes.problem;
  if (!/\.(ya?ml|tpl|gotmpl)$/.test(file)) return digestOf([bytes]);
  const text = bytes.toString();
  const parsed = hasActions(text) ? undefined : parseYaml(text, locateIn(file));
  return digestOf(
    parsed?.faults.length === 0
      ? parsed.documents.map(writtenText)
      : [withoutComments(bytes.toString('latin1'))],
  );
}

export function digestOf(parts: readonly (string | Buffer)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(`${part.length} `).update(part);
  return hash.digest('hex');
}

export function textOf({ files }: Side, file: string): string {
  const content = files.read(file);
  return 'text' in content ? content.text : '';
}

/** A template's text without its own comments, and without the lines that are comments in YAML. */
export function withoutComments(text: string): string {
  return text
    .replace(/\{\{-?\s*\/\*[^]*?\*\/\s*-?\}\}/g, '')
    .split('\n')
    .filter((line) => !/^\s*(#(?!.*\{\{).*)?\s*$/.test(line))
    .join('\n');
}

/** The partials that a template may include lie beside it. */
export function templateTextsOf(side: Side, file: string): string[] {
  const folder = folderOf(file);
  const partials = (side.files.list(folder) ?? []).filter((name) => /^_.*\.tpl$/.test(name));
  return [file, ...partials.map((name) => `${folder}/${name}`)].map((one) => textOf(side, one));
}

/** Whether a file of a chart is only for people. */
export function isDocumentation(path: string): boolean {
  return /(^|\/)(README[^/]*|NOTES\.txt)$/.test(path);
}
