// Recognizes a file of values that helmfile takes for a state file, because of where it lies.
import { cached } from '../../../../common/src/collections';
import { isGlob, type Visit } from '../../state';
import { folderOf, resolvePath } from '../../text/paths';
import type { RuleContext } from '../core/context';
import { nearest, quote } from '../core/wording';

const sections = 'releases helmfiles bases environments repositories helmDefaults templates'.split(
  ' ',
);

const known = new WeakMap<Visit, string>();

/** Says why the file of a visit is read as a state file, if it seems to be none. Else it is empty. */
export function strayValuesAdvice(context: RuleContext, visit: Visit | undefined): string {
  return visit ? cached(known, visit, () => adviceFor(context, visit)) : '';
}

function adviceFor(context: RuleContext, { state: { file }, include }: Visit): string {
  const { cwd, file: entry = 'helmfile.d' } = context.load.options;
  const pattern = include && isGlob(include.reference.path.value) && include.reference.path.value;
  const isNamed = include
    ? include.reference.files.includes(file)
    : resolvePath(cwd, entry) !== folderOf(file);
  if (isNamed && !pattern) return '';
  const keys = [...context.textOf(file).matchAll(/^([\w-]+):/gm)].map(([, key = '']) => key);
  if (keys.length === 0 || keys.some((key) => sections.includes(key) || nearest(key, sections, 2)))
    return '';
  const which = pattern
    ? `every file that ${quote(pattern)} matches`
    : `every YAML file in ${quote(context.nameOf(folderOf(file)))}`;
  return ` This looks like a values file, but helmfile reads ${which} as a state file. Move it elsewhere, such as into a subfolder.`;
}
