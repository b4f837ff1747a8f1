import { spanOf } from '../text/spans';
import { withBudgetOf } from './budget';
import { LimitError, type Fault } from './faults';
import type { TemplateHost } from './host';
import type { Rendering, RenderOptions } from './rendering';
import { Interpreter } from './run/interpreter';
import { shapeUnknownLines } from './run/line-shapes';
import { insertInto, Output, type Fragment } from './run/output';
import { Run } from './run/run';
import { SourceMap } from './source-map';
import type { Template } from './syntax';
import type { Value } from './values';

/** Runs a template as helmfile would, but carries on past faults. It never throws for bad input. */
export function render(
  template: Template,
  data: Value,
  host: TemplateHost,
  options: RenderOptions = {},
): Rendering {
  const run = new Run(template, data, host, options);
  const faults = [...template.faults];
  let fragment: Fragment | undefined;
  let limitFault: Fault | undefined;
  try {
    if (!faults.some(({ kind }) => kind === 'limit')) fragment = execute(run, template, data);
  } catch (error) {
    const passed = asLimitError(error);
    if (!passed) throw error;
    const { limit, message } = passed;
    const span = spanOf(run.place(run.action));
    limitFault = { kind: 'limit', limit, message, span, certain: true };
  } finally {
    if (!options.keepMutations) run.mutations.undo();
  }
  const { text, pieces, maybes } = fragment ?? abandoned(run);
  return {
    text,
    map: new SourceMap(template, pieces, maybes),
    faults: faults.concat([...run.faults.values()], limitFault ?? []),
    aborted: !fragment,
    mutated: run.mutations.changedData,
    programs: [...run.programs.values()],
    trace: run.tracer?.finish(),
  };
}

function execute(run: Run, template: Template, data: Value): Fragment {
  const fragment = withBudgetOf(template, () => new Interpreter(run, template).render(data));
  const insertions = run.options.inline ? [] : shapeUnknownLines(fragment.text);
  return insertions.length > 0 ? insertInto(fragment, insertions) : fragment;
}

function abandoned(run: Run): Fragment {
  const output = new Output();
  output.write(
    run.failed(run.action).placeholder(),
    run.place(run.action),
    false,
    undefined,
    false,
  );
  return output;
}

/** Several limits that each hold can still add up to more stack or string than Node has. */
function asLimitError(error: unknown): LimitError | undefined {
  if (error instanceof LimitError) return error;
  if (!(error instanceof RangeError)) return undefined;
  if (error.message.includes('call stack')) return new LimitError('nesting');
  return error.message.includes('string length') ? new LimitError('string') : undefined;
}
