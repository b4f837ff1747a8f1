// The shape of a rule and of what it reports. Each file under `checks/` holds one rule.
import type { Chart, ChartError, ChartFinder, UnknownChart, ValuesCheck } from '../../charts';
import type { Fault } from '../../state';
import type { Span } from '../../text/spans';
import type { ReleaseInState, RuleContext } from './context';
import type { Fix, RelatedLocation, Severity } from './diagnostic';

/** What the manual says of a rule. */
export interface RuleDescription {
  readonly code: string;
  /** The severity of the rule's findings, unless they give their own. */
  readonly severity: Severity;
  /** Set for advice that no edit of the files can follow. Giving the rule a level turns it on. */
  readonly isOffByDefault?: true;
  /** Set where an error stays one in an orphan, even at an action that reads state values. */
  readonly keepsSeverityInOrphans?: true;
  /** One line for the table of rules. */
  readonly summary: string;
  /** Says in Markdown what helmfile does, and what to do about it. */
  readonly explanation: string;
  /** The files of a workspace that breaks the rule, the entry file first. The tests run it. */
  readonly example: Readonly<Record<string, string>>;
}

export interface Rule extends RuleDescription {
  check(context: RuleContext): Iterable<RuleFinding>;
}

/** A rule that looks into charts. These run after all others, so that they delay none. */
export interface ChartRule extends RuleDescription {
  /** It is called for each release that a sync installs. */
  check(release: ReleaseWithChart, context: RuleContext): Iterable<RuleFinding>;
}

/** A rule that holds the values of each such release against its chart. */
export interface ValueRule extends RuleDescription {
  check(
    release: ReleaseWithChart & { readonly values: ValuesCheck },
    context: RuleContext,
  ): Iterable<RuleFinding>;
}

export interface ReleaseWithChart extends ReleaseInState {
  readonly finder: ChartFinder;
  /** Its chart, or why there is none. */
  readonly chart: Chart | ChartError | UnknownChart;
}

export interface RuleFinding {
  readonly span: Span;
  readonly message: string;
  readonly severity?: Severity | undefined;
  readonly related?: readonly RelatedLocation[] | undefined;
  /** This becomes the `subject` of the `Diagnostic`. */
  readonly subject?: string | undefined;
  /** Computes the quick fixes. One that does not apply may be left in the list as undefined. */
  readonly fixes?: (() => readonly (Fix | undefined)[]) | undefined;
}

/** The severity of a fault. It is an error only if helmfile or Helm would fail on it. */
export function severityOf({ stops }: Fault): Severity {
  return stops === 'nothing' ? 'warning' : 'error';
}

/** The span and severity of a finding that reports a fault as it is. */
export function atFault(fault: Fault): Pick<RuleFinding, 'span' | 'severity'> {
  return { span: fault.origin, severity: severityOf(fault) };
}

/** Why something that is missing is only a warning in a file that nothing is seen to include. */
export const orphanNote = ' A file that includes this one may supply it.';
