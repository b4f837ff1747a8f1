// Recognizes the actions that are meant for another program, such as Prometheus or the chart, and
// makes the fix that escapes them.
import { actionsIn, syntaxOf, touches } from '../../syntax';
import { visit, type Operand, type TemplateNode } from '../../template';
import { folderOf, isPartialName, isTemplateName, resolvePath } from '../../text/paths';
import type { Range, Span } from '../../text/spans';
import type { RuleContext } from '../core/context';
import type { Fix } from '../core/diagnostic';
import { escaping, lateFields } from './escape';
import { scalarsOf } from './scalars';

const ownFields = new Set([...lateFields, 'Values', 'StateValues', 'Environment', 'Namespace']);
const helmOnlyField = /^(Chart\.|Release\.(Service|Revision|IsInstall|IsUpgrade)\b)/;

/**
 * Escapes the action at `span`, with the block that it opens or stands in, and the other foreign
 * actions of its line. It is undefined where the action looks like one of helmfile's own.
 */
export function escapeForeign(context: RuleContext, { file, start }: Span): Fix | undefined {
  const text = context.textOf(file);
  const actions = foreignActions(context, file);
  const hit = actions.find((action) => touches(action, start));
  if (!hit) return undefined;
  const isOnLine = (other: Range) =>
    !text.slice(Math.min(hit.end, other.end), Math.max(hit.start, other.start)).includes('\n');
  return {
    title: 'Escape it, so that helmfile leaves it as it is',
    edits: escaping(file, text, actions.filter(isOnLine)),
  };
}

/** The actions and blocks of a file that helmfile cannot run, and that read nothing of its own. */
export function foreignActions(context: RuleContext, file: string): Range[] {
  const { text, template } = syntaxOf(file, context.textOf(file));
  const scalarAt = scalarsOf(file, text);
  const pieces: (TemplateNode | Operand)[] = [];
  visit(template, (piece) => pieces.push(piece));

  const isForeign = (node: TemplateNode, hasRootDot: boolean): boolean => {
    const head = 'head' in node ? node.head : node;
    const inside = pieces.filter(({ start }) => head.start <= start && start < head.end);
    const paths = inside.flatMap((piece) =>
      piece.kind === 'chain' && isOnRoot(piece.target, hasRootDot)
        ? [piece.fields.map(({ name }) => name)]
        : [],
    );
    // In a plain file, a quoted action has reached the chart so far, which may well render it.
    const hasReachedChart = !isTemplateName(file) && scalarAt(node.start)?.quoted !== false;
    const isOwn = ([root = '', key = '']: string[]) =>
      ownFields.has(root) &&
      !helmOnlyField.test(key ? `${root}.${key}` : root) &&
      !(root === 'Values' && hasReachedChart && key && !isStateValue(context, key));
    const faults = template.faults.filter(
      ({ span }) => head.start <= span.start && span.start < head.end,
    );
    if (faults.some((fault) => fault.kind === 'unknown-function' && fault.helmOnly)) return true;
    if (paths.some(isOwn)) return false;
    const callsUnknown = inside.some((piece) => {
      const name = calledName(piece);
      return name !== undefined && !isDefined(context, file, name);
    });
    return paths.length > 0 || faults.length > 0 || callsUnknown;
  };
  const collect = (nodes: readonly TemplateNode[], hasRootDot: boolean): Range[] =>
    nodes.flatMap((node) => {
      if (node.kind === 'text' || node.kind === 'comment') return [];
      if (isForeign(node, hasRootDot)) return { start: node.start, end: node.end };
      if (!('body' in node)) return [];
      return [
        ...collect(node.body.nodes, hasRootDot && node.kind === 'if'),
        ...collect(node.otherwise?.nodes ?? [], hasRootDot),
      ];
    });
  // An action or a block that is never closed is a slip, whoever it is for.
  return collect(template.nodes, true).filter(({ start, end }) => {
    const last = actionsIn(text.slice(start, end)).at(-1);
    return last?.closed && last.end === end - start;
  });
}

function isOnRoot(target: Operand, hasRootDot: boolean): boolean {
  return target.kind === 'dot' ? hasRootDot : target.kind === 'variable' && target.name === '$';
}

function isStateValue({ visits }: RuleContext, key: string): boolean {
  return visits.some(({ state }) => state.incomplete || state.values.has(key));
}

/** The name that a `template` or an `include` is given. */
function calledName(piece: TemplateNode | Operand): string | undefined {
  if (piece.kind === 'template') return piece.name.value;
  const [callee, name] = (piece.kind === 'pipeline' && piece.commands[0]?.operands) || [];
  const isInclude = callee?.kind === 'function' && callee.name === 'include';
  return isInclude && name?.kind === 'literal' && typeof name.value === 'string'
    ? name.value
    : undefined;
}

function isDefined(context: RuleContext, file: string, name: string): boolean {
  const folder = folderOf(file);
  const partials = context.load.options.files.list(folder)?.filter(isPartialName) ?? [];
  return [file, ...partials.map((partial) => resolvePath(folder, partial))].some((owner) =>
    syntaxOf(owner, context.textOf(owner)).template.definitions.some(
      (definition) => definition.name.value === name,
    ),
  );
}
