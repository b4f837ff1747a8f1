// The way in to rendering: runs a parsed template, and gives its text, source map and faults.
import { spanOf, type Span } from '../../text/spans';
import type { Template } from '../ast';
import { withBudgetOf } from '../budget';
import { RenderContext } from '../context/render-context';
import { LimitError, type TemplateFault } from '../faults';
import { stateFunctions } from '../functions/table';
import type { RenderOptions, TemplateHost } from '../host';
import { insertInto, Output, type Fragment } from '../output';
import { SourceMap } from '../source-map';
import type { Trace } from '../trace';
import { shapeUnknownLines } from '../unknown-lines';
import type { Value } from '../values';
import type { Dialect } from './dialect';
import { Interpreter } from './interpreter';

export interface Rendering {
  /**
   * A failed action and an unknown each leave a placeholder. One that is alone on its line may
   * stand for any number of lines, and takes the shape of its neighbours: `P` as the only value
   * of a key, `- P` among the items of a list, and `P: P` among the keys of a map.
   */
  readonly text: string;
  readonly map: SourceMap;
  /** The template's own faults from parsing, then those of running it. */
  readonly faults: readonly TemplateFault[];
  /** Set where a limit ended the render. `text` is then a single placeholder. */
  readonly aborted: boolean;
  /** Set where the template changed a map of its data. */
  readonly mutated: boolean;
  /** The programs that `exec` and `envExec` would run. */
  readonly programs: readonly { readonly name: string; readonly span: Span }[];
  /** The texts with a `ref+` that `fetchSecretValue` and `expandSecretRefs` would resolve. */
  readonly references: Readonly<RenderContext['references']>;
  readonly trace?: Trace;
}

/** Runs a template as helmfile would, but carries on past faults. It never throws for bad input. */
export function render(
  template: Template,
  data: Value,
  host: TemplateHost,
  options: RenderOptions = {},
  dialect: Dialect = { functions: stateFunctions },
): Rendering {
  const context = new RenderContext(template, data, host, options);
  const faults = [...template.faults];
  let fragment: Fragment | undefined;
  let limitFault: TemplateFault | undefined;
  try {
    if (!faults.some(({ kind }) => kind === 'limit'))
      fragment = execute(context, template, data, dialect);
  } catch (error) {
    const passed = asLimitError(error);
    if (!passed) throw error;
    const { limit, message } = passed;
    const span = spanOf(context.place(context.action));
    limitFault = { kind: 'limit', limit, message, span, certain: true };
  } finally {
    if (!options.keepMutations) context.mutations.undo();
  }
  const { text, pieces, unknownRegions } = fragment ?? abortedOutput(context);
  return {
    text,
    map: new SourceMap(template, pieces, unknownRegions),
    faults: faults.concat([...context.faults.values()], limitFault ?? []),
    aborted: !fragment,
    mutated: context.mutations.changedData,
    programs: [...context.programs.values()],
    references: context.references,
    trace: context.tracer?.finish(),
  };
}

function execute(
  context: RenderContext,
  template: Template,
  data: Value,
  dialect: Dialect,
): Fragment {
  const fragment = withBudgetOf(template, () =>
    new Interpreter(context, template, dialect).render(data),
  );
  const insertions = context.options.inline ? [] : shapeUnknownLines(fragment.text);
  return insertions.length > 0 ? insertInto(fragment, insertions) : fragment;
}

function abortedOutput(context: RenderContext): Fragment {
  const output = new Output();
  const placeholder = context.failed(context.action).placeholder();
  output.write(placeholder, context.place(context.action), false);
  return output;
}

/** Several limits that each hold can still add up to more stack or string than Node has. */
export function asLimitError(error: unknown): LimitError | undefined {
  if (error instanceof LimitError) return error;
  if (!(error instanceof RangeError)) return undefined;
  if (error.message.includes('call stack')) return new LimitError('nesting');
  return error.message.includes('string length') ? new LimitError('string') : undefined;
}
