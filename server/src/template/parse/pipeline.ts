// Parses what stands inside one action: declarations, commands and operands.
import type { Range } from '../../text/spans';
import type { PipelineCommand, Field, Operand, Pipeline, Variable } from '../ast';
import { limitMessage, limits, type TemplateFaultDetail } from '../faults';
import type { FunctionTable } from '../functions/definition';
import { isHelmOnly, stateFunctions } from '../functions/table';
import type { Value } from '../values';
import type { Token } from './lexer';
import { literalValue } from './literals';
import { isKeyword } from './roles';

/** What the parser of a pipeline needs from that of the template. */
export interface EnclosingParser {
  readonly functions: FunctionTable;
  /** The variables in scope. A declaration adds to it. */
  readonly variables: string[];
  readonly file: string;
  /** Where the text starts in its file. */
  readonly offset: number;
  report(range: Range, message: string, detail?: TemplateFaultDetail): void;
}

const none: readonly never[] = [];

/**
 * Reads one action's pipeline. It stops at the first syntax error, and keeps what it has read.
 *
 * A large chart has a hundred thousand nodes, so they are kept small. Each is written out whole, since
 * a field that is added later is stored apart. Each list is copied, since one that grew has spare room.
 */
export class PipelineParser {
  private index = 0;
  private stopped = false;
  private readonly file: string;
  private readonly offset: number;

  constructor(
    private readonly tokens: readonly Token[],
    /** Where an error goes when there is no token to put it on. */
    private readonly action: Range,
    private readonly enclosing: EnclosingParser,
  ) {
    this.file = enclosing.file;
    this.offset = enclosing.offset;
  }

  /**
   * `subject` is the keyword before the pipeline. `isReported` says that the action has a syntax
   * error that was reported already.
   */
  parse(subject: string | undefined, isReported: boolean): Pipeline {
    const start = this.offset + (this.tokens[0] ?? this.action).start;
    const end = this.offset + (this.tokens.at(-1) ?? this.action).end;
    const pipeline = this.pipeline(subject, 0);
    const extra = this.tokens[this.index];
    if (extra) this.fail(extra, 'This `)` closes nothing.');
    const broken = isReported || this.stopped;
    const variables = broken ? this.declareAll() : pipeline.variables;
    const { assigns, commands } = pipeline;
    return { kind: 'pipeline', variables, assigns, commands, broken, file: this.file, start, end };
  }

  private pipeline(
    subject: string | undefined,
    depth: number,
  ): Pick<Pipeline, 'variables' | 'assigns' | 'commands'> {
    const { variables, assigns } = this.declarations(subject);
    const commands: PipelineCommand[] = [];
    while (!this.stopped && !this.atEnd()) {
      const command = this.command(depth);
      if (!command) break;
      const head = command.operands[0];
      if (commands.length > 0 && (head.kind === 'literal' || head.kind === 'dot')) {
        this.fail(this.tokens[this.index - 1], 'Only a function can follow `|`.');
      }
      commands.push(command);
      if (this.at('|')) this.index++;
    }
    if (commands.length === 0) {
      const needy =
        subject ?? (variables.length > 0 ? this.tokens[this.index - 1]?.text : undefined);
      const empty = depth > 0 ? 'These parentheses are empty.' : 'This action is empty.';
      this.fail(this.tokens[this.index], needy ? `\`${needy}\` needs a value.` : empty);
    }
    return { variables, assigns, commands: commands.slice() };
  }

  private declarations(subject: string | undefined): Pick<Pipeline, 'variables' | 'assigns'> {
    let variables: readonly Variable[] = none;
    for (;;) {
      const name = this.tokens[this.index];
      const mark = this.tokens[this.index + 1];
      if (name?.kind !== 'variable' || !mark || ![':=', '=', ','].includes(mark.text)) break;
      variables = variables.concat(this.declare(name));
      this.index += 2;
      if (mark.text !== ',') return { variables, assigns: mark.text === '=' };
      if (subject !== 'range' || variables.length > 1) {
        this.fail(mark, 'Only `range` can declare two variables, and nothing can declare more.');
      } else if (this.tokens[this.index]?.kind !== 'variable') {
        this.fail(mark, 'A variable must follow this comma.');
      }
    }
    return { variables, assigns: false };
  }

  /** What a broken action may have meant to declare, so that later uses are no errors. */
  private declareAll(): Variable[] {
    const mark = this.tokens.findIndex(({ text }) => text === ':=' || text === '=');
    const names = this.tokens.filter(
      ({ kind, text }, index) =>
        kind === 'variable' && (index < mark || !this.enclosing.variables.includes(text)),
    );
    return names.map((name) => this.declare(name));
  }

  private declare(name: Token): Variable {
    this.enclosing.variables.push(name.text);
    return this.named('variable', name);
  }

  private named<const Kind>(kind: Kind, { text, start, end }: Token) {
    const { file, offset } = this;
    return { kind, name: text, file, start: offset + start, end: offset + end };
  }

  private literal(value: Value, { start, end }: Token): Operand {
    const { file, offset } = this;
    return { kind: 'literal', value, file, start: offset + start, end: offset + end };
  }

  private dot(start: number, end: number): Operand {
    const { file, offset } = this;
    return { kind: 'dot', file, start: offset + start, end: offset + end };
  }

  private command(depth: number): PipelineCommand | undefined {
    const head = this.operand(depth);
    if (!head) return undefined;
    const operands = [head];
    while (!this.stopped && !this.atEnd() && !this.at('|')) {
      const next = this.tokens[this.index];
      if (this.touches() && next?.kind !== 'punctuation') {
        const dangling = next?.kind === 'dot';
        this.fail(
          next,
          dangling ? 'A name must follow this dot.' : 'A space must come before this.',
        );
      } else if (this.touches() && this.at('(')) {
        this.fail(next, 'A space must come before `(`: a call is written `name a b`.');
      }
      const operand = this.operand(depth);
      if (operand) operands.push(operand);
    }
    const { file, start } = head;
    const { end } = operands.at(-1) ?? head;
    return { file, start, end, operands: operands.slice() as [Operand, ...Operand[]] };
  }

  private operand(depth: number): Operand | undefined {
    const first = this.tokens[this.index];
    if (!first || this.stopped) return undefined;
    const target =
      first.kind === 'field' ? this.dot(first.start, first.start) : this.term(first, depth);
    const { file, offset } = this;
    const fields: Field[] = [];
    for (let token; (token = this.tokens[this.index]); this.index++) {
      if (token.kind !== 'field' || (token !== first && !this.touches())) break;
      const name = token.text.slice(1);
      fields.push({ name, file, start: offset + token.start + 1, end: offset + token.end });
    }
    const last = fields.at(-1);
    if (!target || !last) return target;
    if (target.kind === 'literal' || first.kind === 'dot') {
      this.fail(first, `A field cannot follow \`${first.text}\`.`);
    }
    return {
      kind: 'chain',
      file,
      start: target.start,
      end: last.end,
      target,
      fields: fields.slice(),
    };
  }

  private term(token: Token, depth: number): Operand | undefined {
    const { kind, text } = token;
    this.index++;
    switch (kind) {
      case 'dot':
        return this.dot(token.start, token.end);
      case 'word':
        return this.word(token);
      case 'variable':
        if (!this.enclosing.variables.includes(text)) {
          this.fail(token, `The variable \`${text}\` is not declared here.`);
        }
        return this.named('variable', token);
      case 'string':
      case 'character':
      case 'number': {
        const value = literalValue(token);
        if (value !== undefined) return this.literal(value, token);
        return this.fail(token, malformed(token));
      }
      default:
        if (text === '(') return this.parenthesized(token, depth + 1);
        return this.fail(token, `\`${text}\` cannot stand here.`);
    }
  }

  private word(token: Token): Operand | undefined {
    const name = token.text;
    if (name === 'nil') return this.literal(null, token);
    if (name === 'true' || name === 'false') return this.literal(name === 'true', token);
    if (isKeyword(name)) return this.fail(token, `\`${name}\` can only start an action.`);
    const { functions } = this.enclosing;
    if (!functions.has(name)) {
      const helmOnly = functions === stateFunctions && isHelmOnly(name);
      const message = helmOnly
        ? `\`${name}\` is a function of Helm's chart templates, which helmfile does not have.`
        : `There is no function \`${name}\`.`;
      this.enclosing.report(token, message, { kind: 'unknown-function', name, helmOnly });
    }
    return this.named('function', token);
  }

  private parenthesized(open: Token, depth: number): Operand | undefined {
    if (depth > limits.nesting) {
      return this.fail(open, limitMessage('nesting'), { kind: 'limit', limit: 'nesting' });
    }
    const { variables, assigns, commands } = this.pipeline(undefined, depth);
    if (this.at(')')) this.index++;
    else this.fail(open, 'This `(` is never closed.');
    const { file, offset } = this;
    const start = offset + open.start;
    const end = offset + (this.tokens[this.index - 1] ?? open).end;
    return { kind: 'pipeline', variables, assigns, commands, broken: false, file, start, end };
  }

  private at(text: string): boolean {
    return this.tokens[this.index]?.text === text;
  }

  private atEnd(): boolean {
    return this.index >= this.tokens.length || this.at(')');
  }

  /** Whether the next token follows the one before with no space between them. */
  private touches(): boolean {
    return this.tokens[this.index]?.start === this.tokens[this.index - 1]?.end;
  }

  private fail(range: Range | undefined, message: string, detail?: TemplateFaultDetail): undefined {
    if (!this.stopped) this.enclosing.report(range ?? this.action, message, detail);
    this.stopped = true;
    return undefined;
  }
}

function malformed({ kind, text }: Token): string {
  if (kind === 'string')
    return 'This string has an escape that Go does not know. Write `\\\\` for a backslash.';
  if (kind === 'character')
    return 'Single quotes hold one character. A string takes double quotes.';
  if (text.startsWith('-') && !/\d/.test(text[1] ?? '')) {
    return 'A trim marker needs a space on its inner side: `{{- ` and ` -}}`.';
  }
  return `\`${text}\` is not a number that Go can hold.`;
}
