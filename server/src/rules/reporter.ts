// Makes diagnostics of what the rules find in one load: it gives them their code, masks secrets, and
// lowers an error that helmfile may never meet.
import type { Load } from '../state';
import { actionsIn } from '../syntax';
import { replacePlaceholders } from '../template';
import { spanOf, type Span } from '../text/spans';
import { sourceOf, type RuleContext } from './core/context';
import type { Diagnostic } from './core/diagnostic';
import type { RuleFinding, RuleDescription } from './core/rule';
import { redactorFor, type Redact } from './redaction';

export class Reporter {
  readonly diagnostics: Diagnostic[] = [];
  private readonly redact: Redact;
  private readonly conditional: Set<string>;

  constructor(readonly context: RuleContext) {
    this.redact = redactorFor(context);
    this.conditional = conditionalFiles(context.load);
  }

  run(rule: RuleDescription, check: () => Iterable<RuleFinding>): void {
    const { context } = this;
    this.attempt(rule.code, () => {
      for (const finding of check()) {
        const diagnostic = complete(context, rule, finding, this.redact);
        const mayNotFail =
          diagnostic.severity === 'error' &&
          (this.conditional.has(finding.span.file) ||
            dependsOnIncluder(context, rule, finding.span));
        this.diagnostics.push(mayNotFail ? { ...diagnostic, severity: 'warning' } : diagnostic);
      }
    });
  }

  /** A bug in one rule must not cost the others. */
  attempt(code: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      this.context.options.onError(error, code);
    }
  }
}

function complete(
  context: RuleContext,
  rule: RuleDescription,
  finding: RuleFinding,
  redact: Redact,
): Diagnostic {
  const related = (finding.related ?? []).filter(({ span }) => !isSame(span, finding.span));
  const visible = () => [finding, ...related].map(({ span }) => sourceOf(context, span)).join('\n');
  const clean = (text: string) => redact(replacePlaceholders(text), visible);
  return {
    span: spanOf(finding.span),
    code: rule.code,
    severity: finding.severity ?? rule.severity,
    message: clean(finding.message),
    related: related.map(({ span, message }) => ({ span: spanOf(span), message: clean(message) })),
    subject: finding.subject && clean(`"${finding.subject}"`).slice(1, -1),
    // A fix whose title had to be masked would write the secret into a file.
    fixes: () =>
      (finding.fixes?.() ?? []).flatMap((fix) =>
        fix && clean(fix.title) === fix.title ? fix : [],
      ),
  };
}

/**
 * Whether a finding in an orphan is at an action that reads state values. Under the values and
 * environment of the unseen includer, that action may give something else.
 */
function dependsOnIncluder(context: RuleContext, rule: RuleDescription, span: Span): boolean {
  if (!context.options.orphan || rule.keepsSeverityInOrphans) return false;
  return actionsIn(sourceOf(context, span)).some(({ text }) =>
    /\.(Values|StateValues|Environment)\b/.test(text),
  );
}

/** The files that helmfile reads only if an unknown condition holds, so it may not fail on them. */
function conditionalFiles({ visits }: Load): Set<string> {
  const files = new Set<string>();
  if (!visits.some(({ unknownCondition }) => unknownCondition)) return files;
  const filesOf = (certain: boolean) =>
    visits
      .filter(({ unknownCondition }) => !unknownCondition === certain)
      .flatMap(({ state }) => [
        state.file,
        ...[...state.parts, ...state.valuesFiles].map(({ span }) => span.file),
      ]);
  for (const file of filesOf(false)) files.add(file);
  for (const file of filesOf(true)) files.delete(file);
  return files;
}

function isSame(a: Span, b: Span): boolean {
  return a.file === b.file && a.start === b.start && a.end === b.end;
}
