// The tree of a template. Every node is a span of its file.
import type { Span } from '../text/spans';
import type { TemplateFault } from './faults';
import type { Value } from './values';

/** The file of a template that `tpl` got from a computation. */
export const computedFile = '';

export interface Template extends Span {
  readonly nodes: readonly TemplateNode[];
  /** Every `define` and `block`, in source order. */
  readonly definitions: readonly TemplateDefinition[];
  /** Syntax errors and unknown functions: helmfile fails on these whatever the data. */
  readonly faults: readonly TemplateFault[];
}

export interface TemplateDefinition extends Span {
  readonly name: StringLiteral;
  readonly body: Body;
}

export type TemplateNode = TextNode | ActionNode | ControlNode | CallNode | BareNode;

/** Literal text, without what trim markers took off it. */
interface TextNode extends Span {
  readonly kind: 'text';
  readonly text: string;
}

/** `{{ pipeline }}`, braces included. */
export interface ActionNode extends Span {
  readonly kind: 'action';
  readonly pipeline: Pipeline;
}

/** From `{{ if }}`, `{{ with }}` or `{{ range }}` to the end of its `{{ end }}`. */
export interface ControlNode extends Span {
  readonly kind: 'if' | 'with' | 'range';
  /** The opening action. */
  readonly head: Span;
  readonly pipeline: Pipeline;
  readonly body: Body;
  /** After `{{ else if }}` or `{{ else with }}`, it holds one control node. */
  readonly otherwise?: Body;
}

/** The text between two actions of a control node or a definition. */
export interface Body extends Span {
  readonly nodes: readonly TemplateNode[];
}

/** `{{ template }}`, or the opening action of a `{{ block }}`. */
interface CallNode extends Span {
  readonly kind: 'template';
  readonly name: StringLiteral;
  readonly pipeline?: Pipeline;
}

/**
 * An action that holds nothing and prints nothing. A `broken` one makes no sense where it is, such
 * as a stray `{{ end }}`.
 */
interface BareNode extends Span {
  readonly kind: 'comment' | 'break' | 'continue' | 'broken';
}

/** A pipeline in parentheses spans them. */
export interface Pipeline extends Span {
  readonly kind: 'pipeline';
  /** What stands before `:=` or `=`. */
  readonly variables: readonly Variable[];
  /** True for `=`. */
  readonly assigns: boolean;
  readonly commands: readonly PipelineCommand[];
  /**
   * Set where the pipeline has a syntax error, and so gives an unknown. `commands` holds what could
   * be read.
   */
  readonly broken: boolean;
}

export interface PipelineCommand extends Span {
  readonly operands: readonly [Operand, ...Operand[]];
}

export type Operand = Dot | Literal | Variable | FunctionName | Chain | Pipeline;

interface Dot extends Span {
  readonly kind: 'dot';
}

interface Literal extends Span {
  readonly kind: 'literal';
  readonly value: Value;
}

export interface StringLiteral extends Literal {
  readonly value: string;
}

export interface Variable extends Span {
  readonly kind: 'variable';
  /** With its `$`. */
  readonly name: string;
}

interface FunctionName extends Span {
  readonly kind: 'function';
  readonly name: string;
}

/** `.a.b`, `$x.a` or `(pipeline).a`. The target of the first is a `Dot` of no width. */
export interface Chain extends Span {
  readonly kind: 'chain';
  readonly target: Operand;
  readonly fields: readonly Field[];
}

/** The span is that of the name, without its dot. */
export interface Field extends Span {
  readonly name: string;
}

/** Calls `visitor` for every node and operand, definitions included, outer ones first. */
export function visit(template: Template, visitor: (node: TemplateNode | Operand) => void): void {
  const visitOperand = (operand: Operand): void => {
    visitor(operand);
    if (operand.kind === 'chain') visitOperand(operand.target);
    if (operand.kind !== 'pipeline') return;
    operand.variables.forEach(visitOperand);
    for (const command of operand.commands) command.operands.forEach(visitOperand);
  };
  const visitNode = (node: TemplateNode): void => {
    visitor(node);
    if ('pipeline' in node && node.pipeline) visitOperand(node.pipeline);
    if (!('body' in node)) return;
    node.body.nodes.forEach(visitNode);
    node.otherwise?.nodes.forEach(visitNode);
  };
  template.nodes.forEach(visitNode);
  for (const { body } of template.definitions) body.nodes.forEach(visitNode);
}
