// What can be wrong with a template, the limits on a render, and the errors that carry both inside
// the engine.
import type { Origin, Span } from '../text/spans';

/** Something on which helmfile would stop. A fault that a loop repeats is given once. */
export type TemplateFault = TemplateFaultDetail & {
  /** A sentence for people. It holds no value that came from an OS variable. */
  readonly message: string;
  readonly span: Origin;
  /** False under an unknown condition, where helmfile may never come. */
  readonly certain: boolean;
};

export type TemplateFaultDetail =
  | { readonly kind: 'syntax' }
  | { readonly kind: 'unknown-function'; readonly name: string; readonly helmOnly: boolean }
  | { readonly kind: 'unknown-template'; readonly name: string; readonly known: readonly string[] }
  | MissingKey
  /** A field that a struct lacks, such as `.Release` in a state file, or any field of a scalar. */
  | {
      readonly kind: 'missing-field';
      readonly name: string;
      readonly type: string;
      readonly siblings: readonly string[];
    }
  /** `requiredEnv` of a variable that is unset or empty. */
  | { readonly kind: 'missing-env'; readonly name: string }
  /** A file or folder that does not exist. `path` is as the template gave it, from `folder`. */
  | { readonly kind: 'missing-file'; readonly path: string; readonly folder?: string }
  /** The template stops helmfile on purpose, with `fail` or `required`. */
  | { readonly kind: 'refused' }
  /** The wrong number or type of arguments. */
  | { readonly kind: 'argument' }
  /** Any other error of a function or an action. */
  | { readonly kind: 'execution' }
  | { readonly kind: 'limit'; readonly limit: LimitName };

/** The fault's span is that of the key. */
interface MissingKey {
  readonly kind: 'missing-key';
  readonly key: string;
  /** The way from the render's data to the key, such as `Values`, `a`, `b`, if there is one. */
  readonly path?: readonly string[];
  /** The keys that the map does have. */
  readonly siblings: readonly string[];
  /** The action around the key. */
  readonly action: Span;
}

/** What one render may use, far above what real workspaces need. */
export const limits = {
  /** Actions, function calls and iterations of loops; a long string or list counts for more. */
  steps: 5_000_000,
  /** The words and marks of a template's actions, braces included. */
  tokens: 800_000,
  /** Seconds of processor time. */
  time: 1.5,
  /** Calls of `template`, `include` and `tpl` inside each other. */
  recursion: 250,
  /** Blocks or parentheses inside each other, and the depth of a value. */
  nesting: 200,
  /** The length of a string, of a list and of the output. */
  string: 16_000_000,
  list: 1_000_000,
  output: 16_000_000,
} as const;

type LimitName = keyof typeof limits;

const limitSubjects: Record<LimitName, string> = {
  steps: 'steps in one template',
  tokens: 'words and marks in the actions of one template',
  time: 'seconds of work on one template',
  recursion: 'nested calls of `template`, `include` and `tpl`',
  nesting: 'levels of nesting',
  string: 'characters in a string',
  list: 'items in a list',
  output: 'characters of output',
};

/** `toLocaleString` would do the same, but its first call slows start-up. */
export const withCommas = (amount: number) => String(amount).replace(/\B(?=(\d{3})+$)/g, ',');

export function limitMessage(limit: LimitName): string {
  return `This goes past the limit of ${withCommas(limits[limit])} ${limitSubjects[limit]}.`;
}

/** Thrown by a function that fails. The interpreter gives it a place and carries on. */
export class TemplateError extends Error {
  constructor(
    message: string,
    readonly detail: TemplateFaultDetail = { kind: 'execution' },
  ) {
    super(message);
  }
}

/** For the functions that give a value in place of their error, as `toJson` does. */
export function orElse<T>(work: () => T, fallback: (message: string) => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof TemplateError) return fallback(error.message);
    throw error;
  }
}

/** Thrown past a limit. It ends the render. */
export class LimitError extends Error {
  constructor(
    readonly limit: LimitName,
    message = limitMessage(limit),
  ) {
    super(message);
  }
}

export function checkLimit(limit: LimitName, amount: number): void {
  if (amount > limits[limit]) throw new LimitError(limit);
}
