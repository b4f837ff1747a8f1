// The fixes for a missing file: correcting its path, or creating it.
import type { PathReference, Visit } from '../../state';
import { folderOf, nameOf } from '../../text/paths';
import type { RuleContext } from '../core/context';
import type { Fix } from '../core/diagnostic';
import { nearest, quote } from '../core/wording';

/**
 * Only this many missing files get a suggestion. Each search reads a whole folder, and one wrong
 * template can miss a file for every release.
 */
const mostSearches = 50;
const searches = new WeakMap<RuleContext, number>();

/** The written path, changed to a file beside its missing target that has nearly that name. */
export function similarPath(
  context: RuleContext,
  written: string,
  target: string,
): string | undefined {
  if (written.includes('\\')) return written.replaceAll('\\', '/');
  const done = searches.get(context) ?? 0;
  if (done >= mostSearches) return undefined;
  searches.set(context, done + 1);
  const name = nameOf(target);
  const names = context.load.options.files.list(folderOf(target));
  if (!names || !written.endsWith(name)) return undefined;
  const stemOf = (file: string) => file.replace(/(\.ya?ml)?(\.gotmpl)?$/, '');
  const stems = new Map(names.map((file) => [stemOf(file), file]));
  const stem = stemOf(name);
  // `app-1` beside `app-2` is another file rather than a slip.
  const isAlike = (other: string) => other.replace(/\d/g, '') !== stem.replace(/\d/g, '');
  const match =
    stems.get(stem) ?? stems.get(nearest(stem, [...stems.keys()].filter(isAlike), 1) ?? '');
  return match === undefined || match === name ? undefined : written.slice(0, -name.length) + match;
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
