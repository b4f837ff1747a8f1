// The texts that a load read, and the paths that led to them.
import type { Rendering, Template, Unknown, Value, ValueMap } from '../../template';
import type { Origin, Span } from '../../text/spans';
import type { YamlNode } from '../../yaml';
import type { Written } from './written';

/** Text that helmfile read as YAML, after rendering where it is a template. */
export interface Source {
  /** The stretch of the file that it came from. */
  readonly span: Span;
  /** The text that was parsed. */
  readonly text: string;
  /** Absent for plain YAML, where `text` is the span's own text. */
  readonly rendered?: Rendered;
  readonly documents: readonly YamlNode[];
}

/** One render of a template. `traceOf` repeats it with a trace. */
export interface Rendered {
  readonly template: Template;
  /** The value of `.` in the template. */
  readonly data: Value;
  /** The folder that holds its partials, and that its relative paths start from. */
  readonly folder: string;
  readonly rendering: Rendering;
}

/** A slice of a state file or base between `---` lines. */
export interface Part extends Source {
  /** For a part of a base, the `bases` item that named it. */
  readonly base?: Origin;
}

export interface ValuesFile extends Source {
  readonly values: ValueMap;
}

/** A path as written, and what it led to. */
export interface PathReference {
  readonly role: PathRole;
  readonly path: Written<string>;
  /**
   * The absolute path, in which a glob stays a glob. For a remote or unknown path, the text itself.
   */
  readonly target: string;
  /** The files that it matches, sorted. It is empty where they are missing or unknown. */
  readonly files: readonly string[];
  readonly remote: boolean;
  /** Whether helmfile goes on if it matches no file. */
  readonly isOptional: boolean;
  /**
   * Set where the files cannot be told, as for a remote file that is not cached, or an unknown
   * path.
   */
  readonly unknown?: Unknown;
}

export type PathRole =
  | 'base'
  | 'helmfile'
  | 'state-values'
  | 'environment-values'
  | 'environment-secrets'
  | 'helmfile-values'
  | 'release-values'
  | 'release-secrets'
  | 'set-file';

/** An item of a `values` or `secrets` list: a path or an inline map. */
export type ValuesEntry =
  | { readonly kind: 'path'; readonly path: Written<string> }
  | { readonly kind: 'inline'; readonly node: YamlNode };
