// Parses a template into its tree. It recovers from every mistake, as half-typed text is the normal
// case.
import type { Range, Span } from '../../text/spans';
import type {
  Body,
  ControlNode,
  TemplateDefinition,
  Pipeline,
  StringLiteral,
  Template,
  TemplateNode,
} from '../ast';
import {
  LimitError,
  limitMessage,
  limits,
  type TemplateFault,
  type TemplateFaultDetail,
} from '../faults';
import type { FunctionTable } from '../functions/definition';
import { stateFunctions } from '../functions/table';
import { lex, type ActionChunk, type Chunk } from './lexer';
import { literalValue } from './literals';
import { PipelineParser, type EnclosingParser } from './pipeline';
import { guessRoles, keywordOf, type Keyword, type Roles } from './roles';

/**
 * Always gives a tree, with the faults in it. `offset` is where the text starts in its file, as for
 * a later part.
 */
export function parse(
  text: string,
  file: string,
  offset = 0,
  functions = stateFunctions,
): Template {
  try {
    return new Parser(text, file, offset, functions).template();
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    const start = offset + text.indexOf('{{');
    const { limit, message } = error;
    const span = { file, start, end: start + 2 };
    const faults = [{ kind: 'limit', limit, message, span, certain: true } as const];
    return { file, start: offset, end: offset + text.length, nodes: [], definitions: [], faults };
  }
}

/** Whether rendering could change the text. It is much quicker than parsing it. */
export const hasActions = (text: string): boolean => text.includes('{{');

/**
 * The actions and comments on the first line of `range` that has any. It serves messages about a
 * text that is not rendered, so it reads only the start of a very long line.
 */
export function firstActions(text: string, range: Range = { start: 0, end: text.length }) {
  const from = text.indexOf('{{', range.start);
  const [line = ''] = text.slice(from, Math.min(range.end, from + 2000)).split(/\r?\n/, 1);
  return (from < 0 ? [] : lex(line))
    .filter((chunk) => chunk.kind !== 'text')
    .map(({ start, end, tokens }) => ({ start: from + start, end: from + end, first: tokens[0] }));
}

/** Whether a body is blank, so that another definition of its name stands. */
export function isBlank(body: Body): boolean {
  return body.nodes.every(
    (node) =>
      node.kind === 'comment' || (node.kind === 'text' && !/[^\s\x85]|\ufeff/.test(node.text)),
  );
}

class Parser implements EnclosingParser {
  variables = ['$'];
  private readonly chunks: readonly Chunk[];
  private readonly roles: Roles;
  private readonly definitions: TemplateDefinition[] = [];
  private readonly defined = new Set<string>();
  private readonly faults: TemplateFault[] = [];
  /** The actions that opened the blocks around the current chunk. */
  private readonly open: ActionChunk[] = [];
  private index = 0;
  private loops = 0;
  private unclosed: number;
  /** Set once the current action has a syntax error, so that it gets no second. */
  private reported = false;
  private tooDeep = false;
  /** Set where the block that was closed last had no `end`. */
  private lastUnclosed = false;

  constructor(
    private readonly text: string,
    readonly file: string,
    readonly offset: number,
    readonly functions: FunctionTable,
  ) {
    this.chunks = lex(text);
    this.roles = guessRoles(this.chunks, functions);
    this.unclosed = this.roles.unclosed;
  }

  template(): Template {
    const { nodes } = this.body(0);
    const faults = this.faults.sort((a, b) => a.span.start - b.span.start);
    const { file, start, end } = this.span({ start: 0, end: this.text.length });
    return { file, start, end, nodes, definitions: this.definitions, faults };
  }

  private span({ start, end }: Range): Span {
    return { file: this.file, start: this.offset + start, end: this.offset + end };
  }

  report(range: Range, message: string, detail: TemplateFaultDetail = { kind: 'syntax' }): void {
    if (this.reported || this.tooDeep) return;
    this.reported = detail.kind !== 'unknown-function';
    this.faults.push({ ...detail, message, span: this.span(range), certain: true });
  }

  /** Reads up to the `else` or `end` of the innermost open block. */
  private body(start: number): Body {
    const { file, offset } = this;
    const nodes: TemplateNode[] = [];
    for (let chunk; (chunk = this.chunks[this.index]);) {
      if (chunk.kind === 'text') {
        const text = this.text.slice(chunk.start, chunk.end);
        nodes.push({
          kind: 'text',
          text,
          file,
          start: offset + chunk.start,
          end: offset + chunk.end,
        });
        this.index++;
        continue;
      }
      const role = this.roleOf(chunk);
      if ((role === 'else' || role === 'end') && this.open.length > 0) break;
      const node = this.node(this.take(chunk), role);
      if (node) nodes.push(node);
    }
    const end = this.chunks[this.index]?.start ?? this.text.length;
    return { nodes: nodes.slice(), file, start: offset + start, end: offset + end };
  }

  private node(chunk: ActionChunk, role: Keyword | undefined): TemplateNode | undefined {
    const { file, start, end } = this.span(chunk);
    if (chunk.kind === 'comment') return { kind: 'comment', file, start, end };
    switch (role) {
      case undefined:
        return { kind: 'action', pipeline: this.pipeline(chunk, 0), file, start, end };
      case 'if':
      case 'with':
      case 'range':
        return this.control(chunk, role, keywordOf(chunk) ? 1 : 0);
      case 'template':
      case 'block':
      case 'define':
        return this.named(chunk, role);
      case 'break':
      case 'continue':
        this.expectNothing(chunk, 1);
        if (this.loops > 0) return { kind: role, file, start, end };
        this.report(chunk, `\`${role}\` can only stand inside \`range\`.`);
        return { kind: 'broken', file, start, end };
      case 'else':
      case 'end':
        this.report(chunk, `This \`${role}\` belongs to no \`if\`, \`with\` or \`range\`.`);
        return { kind: 'broken', file, start, end };
    }
  }

  private control(chunk: ActionChunk, kind: ControlNode['kind'], skip: number): ControlNode {
    const scope = this.variables.length;
    const pipeline = this.pipeline(chunk, skip, kind);
    this.enter(chunk);
    this.loops += Number(kind === 'range');
    const body = this.body(chunk.end);
    this.loops -= Number(kind === 'range');
    const { otherwise, whole } = this.alternative(chunk, kind);
    this.open.pop();
    this.variables.length = scope;
    const end = this.chunks[this.index - 1]?.end ?? chunk.end;
    return {
      kind,
      file: this.file,
      start: this.offset + chunk.start,
      end: Math.max(this.offset + end, body.end, otherwise?.end ?? 0),
      head: this.span(chunk),
      pipeline: whole ? pipeline : { ...pipeline, broken: true },
      body,
      otherwise,
    };
  }

  /** Reads from `else` to `end`. `whole` is false when it is not sure where the block ends. */
  private alternative(opener: ActionChunk, kind: string): { otherwise?: Body; whole: boolean } {
    const chunk = this.closerOf(opener);
    if (!chunk || this.roleOf(chunk) !== 'else') return { whole: this.close(opener) };
    this.take(chunk);
    const next = chunk.tokens[1];
    if (next?.text === 'if' || next?.text === 'with') {
      if (next.text !== kind) {
        this.report(
          next,
          `\`else ${next.text}\` cannot continue \`${kind}\`. Nest it in \`else\`.`,
        );
      }
      const inner = this.control(chunk, next.text, 2);
      const { file, start } = this.span(chunk);
      const { end } = inner.otherwise ?? inner.body;
      return { otherwise: { nodes: [inner], file, start, end }, whole: !this.lastUnclosed };
    }
    this.expectNothing(chunk, 1);
    const guessed = this.roles.guesses.has(chunk);
    const otherwise = this.body(chunk.end);
    return { otherwise, whole: this.close(opener) && !guessed };
  }

  private close(opener: ActionChunk): boolean {
    let chunk = this.closerOf(opener);
    for (; chunk && this.roleOf(chunk) === 'else'; chunk = this.closerOf(opener)) {
      this.report(
        this.take(chunk),
        'This `else` has no place here: the block cannot have another.',
      );
      this.body(chunk.end);
    }
    this.lastUnclosed = !chunk;
    if (chunk) {
      this.expectNothing(this.take(chunk), 1);
      return true;
    }
    this.unclosed--;
    const { start, end } = this.span(opener);
    this.reported = this.faults.some(({ span }) => start <= span.start && span.start < end);
    this.report(opener, `This \`${opener.tokens[0]?.text ?? ''}\` has no \`end\`.`);
    return false;
  }

  /** The `else` or `end` that comes next, unless an `end` is missing and it lines up further out. */
  private closerOf(opener: ActionChunk): ActionChunk | undefined {
    const chunk = this.chunks[this.index];
    if (chunk?.kind !== 'action') return undefined;
    if (this.unclosed <= 0) return chunk;
    const column = this.indentOf(chunk);
    const isOuter =
      column !== this.indentOf(opener) &&
      this.open.some((outer) => keywordOf(outer) !== 'else' && this.indentOf(outer) === column);
    return isOuter ? undefined : chunk;
  }

  private indentOf({ start }: ActionChunk): number {
    const before = this.text.slice(Math.max(start - 200, 0), start + 1);
    return before.slice(before.lastIndexOf('\n') + 1).search(/\S/);
  }

  private named(
    chunk: ActionChunk,
    role: 'template' | 'block' | 'define',
  ): TemplateNode | undefined {
    const name = this.name(chunk, role);
    const hasPipeline = role === 'block' || (role === 'template' && chunk.tokens.length > 2);
    const pipeline = hasPipeline ? this.pipeline(chunk, 2, role) : undefined;
    if (role === 'define') this.expectNothing(chunk, 2);
    if (role === 'define' && this.open.length > 0) {
      this.report(chunk, '`define` cannot stand inside another block.');
    }
    const broken = this.reported;
    if (role !== 'template') this.definition(chunk, name);
    if (role === 'define') return undefined;
    if (name && !broken) return { kind: 'template', ...this.span(chunk), name, pipeline };
    const unknown = { ...(pipeline ?? this.pipeline(chunk, 2)), broken: true };
    return { kind: 'action', ...this.span(chunk), pipeline: unknown };
  }

  private name(chunk: ActionChunk, role: string): StringLiteral | undefined {
    const token = chunk.tokens[1];
    const value = token?.kind === 'string' ? literalValue(token) : undefined;
    if (token && typeof value === 'string') return { kind: 'literal', value, ...this.span(token) };
    this.report(token ?? chunk, `\`${role}\` needs a name in double quotes.`);
    return undefined;
  }

  private definition(chunk: ActionChunk, name: StringLiteral | undefined): void {
    const { variables, loops } = this;
    this.variables = ['$'];
    this.loops = 0;
    this.enter(chunk);
    const body = this.body(chunk.end);
    this.close(chunk);
    this.open.pop();
    this.variables = variables;
    this.loops = loops;
    if (!name) return;
    if (!isBlank(body)) {
      this.reported = false;
      const again = this.defined.has(name.value);
      if (again) this.report(chunk, `The template "${name.value}" is defined twice in this file.`);
      this.defined.add(name.value);
    }
    const end = Math.max(body.end, this.offset + (this.chunks[this.index - 1]?.end ?? 0));
    this.definitions.push({ file: this.file, start: this.offset + chunk.start, end, name, body });
  }

  private enter(chunk: ActionChunk): void {
    if (this.open.push(chunk) <= limits.nesting) return;
    this.reported = false;
    this.report(chunk, limitMessage('nesting'), { kind: 'limit', limit: 'nesting' });
    this.tooDeep = true;
    this.index = this.chunks.length;
  }

  private pipeline(chunk: ActionChunk, skip: number, subject?: string): Pipeline {
    const isReported = this.reported || this.roles.guesses.has(chunk);
    return new PipelineParser(
      skip > 0 ? chunk.tokens.slice(skip) : chunk.tokens,
      chunk,
      this,
    ).parse(subject, isReported);
  }

  /** Moves past an action, and reports what is wrong with it whatever its role. */
  private take(chunk: ActionChunk): ActionChunk {
    this.index++;
    this.reported = false;
    if (chunk.problem) this.report(chunk.problem, chunk.problem.message);
    else if (this.roles.guesses.has(chunk)) {
      const [first] = chunk.tokens;
      new PipelineParser(chunk.tokens.slice(0, 1), first ?? chunk, this).parse(undefined, true);
      this.reported = true;
    }
    return chunk;
  }

  private expectNothing(chunk: ActionChunk, from: number): void {
    const extra = chunk.tokens[from];
    if (extra) this.report(extra, `Nothing more belongs in this \`${chunk.tokens[0]?.text}\`.`);
  }

  private roleOf(chunk: ActionChunk): Keyword | undefined {
    return keywordOf(chunk) ?? this.roles.guesses.get(chunk);
  }
}
