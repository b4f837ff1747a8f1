// The fix that turns a plain YAML file into a template.
import type { PathReference } from '../../state';
import { parse } from '../../template';
import { nameOf } from '../../text/paths';
import { sourceOf, type RuleContext } from '../core/context';
import type { Fix, TextEdit } from '../core/diagnostic';
import { quote } from '../core/wording';
import { edit } from './edits';
import { escaping, lateNodes } from './escape';
import { foreignActions } from './foreign';

/** Adds `.gotmpl` to a file's name, and to the paths that lead to it. */
export function renameToTemplate(
  context: RuleContext,
  file: string,
  isState: boolean,
): Fix | undefined {
  const to = `${file}.gotmpl`;
  if (context.load.options.files.stat(to) !== 'missing') return undefined;
  const updates = context
    .references()
    .filter((reference) => reference.files.includes(file))
    .map((reference) => updatePath(context, reference, file));
  if (!updates.every((update) => update !== undefined)) return undefined;
  return {
    title: `Rename the file to ${quote(nameOf(to))}`,
    edits: [...updates, ...keepingActions(context, file, isState)],
    rename: { from: file, to },
  };
}

/** Escapes the actions that are for another program, or for helmfile's second pass. */
function keepingActions(context: RuleContext, file: string, isState: boolean): TextEdit[] {
  const text = context.textOf(file);
  const late = isState ? lateNodes(parse(text, file)) : [];
  const actions = [...late, ...foreignActions(context, file)]
    .map(({ start, end }) => ({ start, end }))
    .sort((a, b) => a.start - b.start || b.end - a.end);
  const outermost = actions.filter(
    (action, index) => !actions.slice(0, index).some(({ end }) => end > action.start),
  );
  return escaping(file, text, outermost);
}

/**
 * The edit that keeps a path leading to the renamed file. There is none where a template computes
 * the name, which then stands for other files too.
 */
function updatePath(
  context: RuleContext,
  { path }: PathReference,
  file: string,
): TextEdit | undefined {
  const written = nameOf(path.value);
  const source = sourceOf(context, path.origin).replace(/["']$/, '');
  if (!source.endsWith(written)) return undefined;
  const end = path.origin.start + source.length;
  // A glob has to go on matching the files that keep their names.
  const globSuffix = written.endsWith('*') ? '' : '*';
  return edit(path.origin.file, end, end, written === nameOf(file) ? '.gotmpl' : globSuffix);
}
