import type { Span } from '../text/spans';
import type { Context } from './context';
import type { Fix, Related, Severity } from './diagnostic';

export interface Rule {
  readonly code: string;
  /** Of its findings, unless they say otherwise. */
  readonly severity: Severity;
  /** Set for advice that no edit of the files can follow. Giving the rule a level turns it on. */
  readonly isOffByDefault?: true;
  /** One line for the table of rules. */
  readonly summary: string;
  /** Markdown: what helmfile does, and what to do about it. */
  readonly explanation: string;
  /** The files of a workspace that breaks the rule, the entry file first. The tests run it. */
  readonly example: Readonly<Record<string, string>>;
  check(context: Context): Iterable<Finding>;
}

export interface Finding {
  readonly span: Span;
  readonly message: string;
  readonly severity?: Severity | undefined;
  readonly related?: readonly Related[] | undefined;
  /** See `Diagnostic`. */
  readonly subject?: string | undefined;
  /** A fix that does not apply is undefined. */
  readonly fixes?: (() => readonly (Fix | undefined)[]) | undefined;
}
