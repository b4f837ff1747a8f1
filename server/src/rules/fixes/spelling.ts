// Spells a release's name, namespace or label for another place in the files. What a template
// computes is copied as that template, so that it holds in every environment.
import { shortestNeed, type Effective, type LoadedRelease } from '../../state';
import { actionsIn, hasAction, syntaxOf } from '../../syntax';
import { parse, visit, type TemplateNode } from '../../template';
import type { Span } from '../../text/spans';
import { scalarAtOrigin, withoutQuoting } from './scalars';

/** Where a text is to be written. */
export interface Destination {
  readonly span: Span;
  readonly textOf: (file: string) => string;
}

type Identity = Pick<LoadedRelease, 'name' | 'namespace' | 'idContext'>;

/** What every part of a state file, and the second pass too, sees alike. */
const sharedFields = ['Environment', 'Values', 'StateValues', 'Namespace'];

/**
 * The template that a field is written as, for use at the destination. It is undefined for a fixed
 * text, and for a template that would mean something else there, such as one that reads a loop's item.
 */
export function templateOf(field: Effective, destination: Destination): string | undefined {
  const { origin } = field;
  if (!origin) return undefined;
  const text = destination.textOf(origin.file);
  const scalar = scalarAtOrigin(origin, text);
  // Without a key of its own, the action prints more than this one value.
  if (scalar?.key === undefined || hasAction(scalar.key)) return undefined;
  const written = text.slice(scalar.start, scalar.end);
  const actions = actionsIn(written);
  if (actions.length === 0 || /\b(n?indent|toYaml)\b/.test(written)) return undefined;
  const source = actions.length === 1 && !scalar.quoted ? withoutQuoting(written) : written;
  // An escaped action is for the second pass, in which `.Release` is another release.
  if (/\.Release\b/.test(source)) return undefined;
  return transplanted(source, { ...origin, start: scalar.start }, destination);
}

function transplanted(source: string, from: Span, { span: to, textOf }: Destination) {
  const [there, here] = [from, to].map(({ file, start }) =>
    blocksAround(syntaxOf(file, textOf(file)).template.nodes, start),
  );
  const rebinds = (blocks: readonly TemplateNode[] = []) =>
    blocks.some(({ kind }) => kind !== 'if');
  const innermost = (blocks: readonly TemplateNode[] = []) =>
    blocks.findLast(({ kind }) => kind !== 'if')?.start;
  const hasSameDot = from.file === to.file && innermost(there) === innermost(here);

  const template = parse(source, from.file);
  const dots: number[] = [];
  // Parsed alone, it lacks the declarations of its variables. Any other fault is a block left open.
  let isPortable = template.faults.every(({ span }) => source[span.start] === '$');
  visit(template, (node) => {
    if (node.kind === 'variable' && node.name !== '$')
      isPortable &&= from.file === to.file && isInScope(textOf(to.file), node.name, from, to);
    if (node.kind === 'range' || node.kind === 'with') isPortable &&= !rebinds(here);
    if (node.kind !== 'dot' || hasSameDot) return;
    const field = /^\.(\w+)/.exec(source.slice(node.start))?.[1];
    isPortable &&= !rebinds(there) && (field === undefined || sharedFields.includes(field));
    if (rebinds(here)) dots.push(node.start);
  });
  if (!isPortable) return undefined;
  // Inside `range` and `with`, the state is `$`.
  return dots.reduceRight(
    (text, at) => `${text.slice(0, at)}$${text.slice(/^\.\w/.test(text.slice(at)) ? at : at + 1)}`,
    source,
  );
}

/** The blocks that an offset lies in, the outermost first. */
export function blocksAround(nodes: readonly TemplateNode[], offset: number): TemplateNode[] {
  const node = nodes.find(({ start, end }) => start < offset && offset < end);
  if (!node || !('body' in node)) return [];
  return [node, ...blocksAround([...node.body.nodes, ...(node.otherwise?.nodes ?? [])], offset)];
}

/** Whether both places see one declaration of a variable, with no assignment between them. */
function isInScope(text: string, name: string, from: Span, to: Span): boolean {
  const assignments = [
    ...text.matchAll(new RegExp(`\\${name}\\b(?=(\\s*,\\s*\\$\\w+)?\\s*:?=)`, 'g')),
  ];
  const [first, second] = [from, to].map(
    ({ start }) => assignments.findLast(({ index }) => index < start)?.index,
  );
  if (first === undefined || first !== second || /^---$/m.test(text.slice(first, to.start)))
    return false;
  const block = blocksAround(syntaxOf(to.file, text).template.nodes, first).at(-1);
  return !block || to.start < block.end;
}

/**
 * The need by which one release names another. `pieces` is how many of the name, the namespace and
 * the context it must have at least. `spell` may turn a field down, and then there is no result.
 */
export function needOf(
  from: Identity,
  to: Identity,
  spell: (field: Effective) => string | undefined,
  pieces = 1,
): string | undefined {
  const count = Math.min(3, Math.max(pieces, shortestNeed(from, to).split('/').length));
  const spelled = [to.idContext, to.namespace, to.name].slice(-count).map(spell);
  return spelled.includes(undefined) ? undefined : spelled.join('/');
}

/**
 * A text as it is to be written in place of a whole scalar. In a plain file YAML sees the braces, so
 * they may need quotes. It is undefined where the scalar's own quotes cannot hold the text.
 */
export function asScalar(
  text: string,
  { span, textOf }: Destination,
  isRendered: boolean,
): string | undefined {
  if (isRendered || !hasAction(text)) return text;
  const whole = textOf(span.file);
  const quote = /["']/.exec(whole.charAt(span.start - 1))?.[0];
  if (quote) return text.includes(quote) ? undefined : text;
  return `'${text.replaceAll("'", "''")}'`;
}
