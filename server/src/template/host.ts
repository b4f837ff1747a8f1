// What the caller of a render provides: access to files and OS variables, and options.
import type { Origin } from '../text/spans';
import type { Template } from './ast';
import type { Unknown } from './unknown';
import type { Value, ValueMap } from './values';

/**
 * All that a render learns from outside. Paths are as the template gave them: the host resolves
 * them from the folder of the file being rendered. `undefined` means that there is no such thing;
 * an unknown, that the host may not or cannot look. A caller that caches renders records these calls.
 */
export interface TemplateHost {
  /** `file` is the path that spans in it should carry. */
  readFile(path: string): { readonly file: string; readonly text: string } | Unknown | undefined;
  readDir(path: string): readonly FolderEntry[] | Unknown | undefined;
  stat(path: string): 'file' | 'folder' | Unknown | undefined;
  env(name: string): string | Unknown | undefined;
  /** The folder's `_*.tpl` files, parsed, in name order. Their faults are the host's to report. */
  partials(): readonly Template[];
  /** The YAML parser, which lives in a layer above. Without it, `fromYaml` gives an unknown. */
  readonly parseYaml?: (text: string) => YamlText;
  /** Where an entry of the data is written, so that the output of `toYaml` maps back to it. */
  originOf?(container: ValueMap | Value[], key: string | number): EntryOrigin | undefined;
  /**
   * Whether an entry of the data must never be shown, because it came from an OS variable or its
   * key suggests a secret. What is made from it is then sensitive too. For a struct, the container
   * is its `fields`.
   */
  isSensitive?(container: ValueMap, key: string): boolean;
}

const nothing = () => undefined;

/** For templates whose functions look at nothing outside of their data. */
export const closedHost: TemplateHost = {
  readFile: nothing,
  readDir: nothing,
  stat: nothing,
  env: nothing,
  partials: () => [],
};

export interface FolderEntry {
  readonly name: string;
  readonly isFolder: boolean;
}

export interface EntryOrigin {
  readonly key?: Origin;
  readonly value?: Origin;
}

/** Which of Go's YAML libraries helmfile uses: go-yaml v2 or v3, or goccy's. */
export type YamlLibrary = 'v2' | 'v3' | 'goccy';

/** A text as Go's YAML library reads it, with aliases and merge keys resolved. */
export interface YamlText {
  readonly documents: readonly (YamlTree & { readonly start: number })[];
  readonly faults: readonly {
    readonly kind: string;
    readonly start: number;
    readonly message: string;
  }[];
}

export type YamlTree =
  | YamlLeaf
  | { readonly kind: 'list'; readonly items: readonly YamlTree[] }
  | {
      readonly kind: 'map';
      readonly entries: readonly { readonly key: YamlLeaf; readonly value: YamlTree }[];
    };

interface YamlLeaf {
  readonly kind: 'scalar';
  readonly type: string;
  readonly text: string;
  /** The value of a `timestamp` is its spelling. */
  readonly value: null | boolean | bigint | number | string;
}

export interface RenderOptions {
  /** Record a `Trace`. It costs time, so only editor features ask for one. */
  readonly trace?: boolean;
  /** Keep no pieces in the source map, which saves a good part of the work. Unknown regions are kept. */
  readonly unmapped?: boolean;
  /** Leave in the data what `set`, `merge` and the like did to it. By default it is undone. */
  readonly keepMutations?: boolean;
  /** The output is one string, such as a release's name, so no placeholder stands for lines. */
  readonly inline?: boolean;
  /** The first pass of helmfile 0.x: a missing key is nil, and files and commands give nothing. */
  readonly lenient?: boolean;
  /** Files and commands give nothing, as under `HELMFILE_SKIP_INSECURE_TEMPLATE_FUNCTIONS`. */
  readonly skipsInsecure?: boolean;
  /** The variable that makes `exec` and the reading of files fail, if one is set. */
  readonly insecureDisabledBy?: string | undefined;
  /** The library that the host's `parseYaml` follows, and `toYaml` too. By default v3. */
  readonly yamlLibrary?: YamlLibrary;
  /** `fromYaml` takes only a map, as in helmfile 0.x. */
  readonly decodesOnlyMaps?: boolean;
}
