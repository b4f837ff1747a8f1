// The fixes for a missing file: correcting its path, or creating it.
import { expandGlob, isGlob, type Files, type PathReference, type Visit } from '../../state';
import { actionsIn, maskActions } from '../../syntax';
import { folderOf, nameOf, resolvePath } from '../../text/paths';
import type { Span } from '../../text/spans';
import type { RuleContext } from '../core/context';
import type { Fix, TextEdit } from '../core/diagnostic';
import { nearest, quote, quoteAll } from '../core/wording';
import { correction, edit } from './edits';
import { scalarAtOrigin } from './scalars';

/**
 * Only this many missing files get a suggestion. Each search reads a whole folder, and one wrong
 * template can miss a file for every release.
 */
const mostSearches = 50;
const searches = new WeakMap<RuleContext, number>();

/**
 * The written path, changed to lead to a file that has nearly the name of its missing target. The
 * slip may be in the name of a folder on the way, or in that of the file.
 */
export function similarPath(
  context: RuleContext,
  written: string,
  target: string,
): string | undefined {
  if (written.includes('\\')) return written.replaceAll('\\', '/');
  const done = searches.get(context) ?? 0;
  if (done >= mostSearches) return undefined;
  searches.set(context, done + 1);
  const { files } = context.load.options;
  const path = written.replace(/\/+$/, '');
  let [folder, missing] = [target, ''];
  while (files.stat(folder) === 'missing' && folder !== folderOf(folder))
    [folder, missing] = [
      folderOf(folder),
      missing ? `${nameOf(folder)}/${missing}` : nameOf(folder),
    ];
  if (missing === '' || !path.endsWith(missing)) return undefined;
  const found = search(files, folder, missing.split('/'));
  return found === undefined || found === missing
    ? undefined
    : path.slice(0, -missing.length) + found;
}

/** The real steps from a folder that are most like the written ones. */
function search(files: Files, folder: string, steps: readonly string[]): string | undefined {
  const [step = '', ...rest] = steps;
  const names = files.list(folder) ?? [];
  if (isGlob(step)) {
    const matches = expandGlob(files, folder, steps.join('/'));
    return Array.isArray(matches) && matches.length > 0 ? steps.join('/') : undefined;
  }
  // `app-1` beside `app-2` is another file rather than a slip.
  const isAlike = (a: string, b: string) => a.replace(/\d/g, '') !== b.replace(/\d/g, '');
  if (rest.length === 0) {
    if (names.includes(step)) return step;
    const stemOf = (file: string) => file.replace(/(\.ya?ml)?(\.gotmpl)?$/, '');
    const stems = new Map(names.map((file) => [stemOf(file), file]));
    const stem = stemOf(step);
    const others = [...stems.keys()].filter((other) => isAlike(other, stem));
    return stems.get(stem) ?? stems.get(nearest(stem, others, 1) ?? '');
  }
  // That the rest of the path is there speaks for a folder, so its name may be further off.
  const isNear = (name: string) =>
    isAlike(name, step) &&
    (nearest(step, [name]) !== undefined ||
      (Math.min(name.length, step.length) >= 3 && isShortFor(name, step)));
  const candidates = names.includes(step) ? [step] : names.filter(isNear);
  const found = new Map(
    candidates.flatMap((name) => {
      const below = search(files, resolvePath(folder, name), rest);
      return below === undefined ? [] : [[name, `${name}/${below}`]];
    }),
  );
  return found.get(nearest(step, found.keys()) ?? '') ?? [...found.values()][0];
}

/** As `env` and `envs` are for `environments`, whichever of the two is written. */
function isShortFor(a: string, b: string): boolean {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  return /^[a-z]+$/i.test(long) && long.startsWith(short.replace(/s$/, ''));
}

/**
 * Corrects the steps of a path that differ from the suggestion. In a templated path, each of them
 * must be written out.
 */
export function pathCorrection(
  context: RuleContext,
  { origin, value }: { origin: Span; value: string },
  suggestion: string | undefined,
): Fix | undefined {
  const whole = correction(context, origin, value, suggestion);
  if (whole || suggestion === undefined) return whole;
  const text = context.textOf(origin.file);
  const scalar = scalarAtOrigin(origin, text);
  if (!scalar) return undefined;
  const source = text.slice(scalar.start, scalar.end);
  const masked = maskActions(source, actionsIn(source));
  const written = [...masked.matchAll(/[^/]+/g)];
  const [was, is] = [value, suggestion].map((path) => path.split('/').filter(Boolean));
  const edits: TextEdit[] = [];
  for (const [index, step] of (was ?? []).entries()) {
    const real = is?.[index];
    if (real === step) continue;
    const at = written.find(([own]) => own === step)?.index;
    if (at === undefined || real === undefined || /[^\w.@+-]/.test(real)) return undefined;
    edits.push(edit(origin.file, scalar.start + at, scalar.start + at + step.length, real));
  }
  const title = `Change to ${quoteAll(edits.map((one) => one.text))}`;
  return edits.length > 0 ? { title, edits } : undefined;
}

/** Creates the least that helmfile accepts. A secrets file has to be encrypted, so gets no fix. */
export function createFile(
  context: RuleContext,
  { role, target }: PathReference,
  visit?: Visit,
): Fix | undefined {
  if (role.endsWith('secrets') || !/\.(ya?ml|gotmpl)$/.test(target)) return undefined;
  let text = '';
  if (role === 'base') text = 'helmDefaults: {}\n';
  if (role === 'helmfile') {
    // Without its includer's environments, helmfile would skip the new file.
    const names = [...(visit?.state.environments.keys() ?? [])];
    const entries = names.map(
      (name) => `  ${/^[a-z][\w-]*$/i.test(name) ? name : JSON.stringify(name)}: {}\n`,
    );
    text = `${names.length > 0 ? `environments:\n${entries.join('')}---\n` : ''}releases: []\n`;
  }
  return {
    title: `Create ${quote(context.nameOf(target))}`,
    edits: [],
    create: { file: target, text },
  };
}
