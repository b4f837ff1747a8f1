import type { Span } from '../text/spans';
import type { Fault } from './faults';
import type { SourceMap } from './source-map';
import type { Trace } from './trace';

export interface RenderOptions {
  /** Record a `Trace`. It costs time, so only editor features ask for one. */
  readonly trace?: boolean;
  /** Leave in the data what `set`, `merge` and the like did to it. By default it is undone. */
  readonly keepMutations?: boolean;
  /** The output is one string, such as a release's name, so no placeholder stands for lines. */
  readonly inline?: boolean;
  /** The first pass of helmfile 0.x: a missing key is nil, and files and commands give nothing. */
  readonly lenient?: boolean;
  /** `HELMFILE_DISABLE_INSECURE_FEATURES` is set, so `exec` and the reading of files fail. */
  readonly insecureDisabled?: boolean;
}

export interface Rendering {
  /**
   * A failed action and an unknown each leave a placeholder. One that is alone on its line may
   * stand for any number of lines, and takes the shape of its neighbours: `P` as the only value
   * of a key, `- P` among the items of a list, and `P: P` among the keys of a map.
   */
  readonly text: string;
  readonly map: SourceMap;
  /** The template's own faults from parsing, then those of running it. */
  readonly faults: readonly Fault[];
  /** A limit ended the render, and `text` is a single placeholder. */
  readonly aborted: boolean;
  /** It changed a map of its data. */
  readonly mutated: boolean;
  /** The programs that `exec` and `envExec` would run. */
  readonly programs: readonly { readonly name: string; readonly span: Span }[];
  readonly trace?: Trace;
}
