// What differs between the programs that run Go templates, such as helmfile and Helm.
import type { Body } from '../ast';
import type { FunctionTable, TemplateFunction } from '../functions/definition';
import type { Fragment } from '../output';
import type { Value } from '../values';

export interface Dialect {
  /** The template must have been parsed with these. */
  readonly functions: FunctionTable;
  /** Go's `missingkey=zero`: a key that a map lacks is nil, and only a field of that nil is a fault. */
  readonly missingKeysAreNil?: boolean;
  /**
   * Set where all templates share one set of definitions. It takes the place of the host's partials,
   * and a text that `tpl` renders sees the definitions of its caller.
   */
  readonly definitions?: ReadonlyMap<string, Body>;
  /**
   * May give an earlier output of a definition in place of calling `run`. It must be one for which
   * `run` said that it had no other effect.
   */
  reuse?(body: Body, data: Value, run: () => { output: Fragment; isPure: boolean }): Fragment;
  /** A method of a map, a list or a struct of the data. */
  methodOf?(receiver: Value, name: string): TemplateFunction | undefined;
}
