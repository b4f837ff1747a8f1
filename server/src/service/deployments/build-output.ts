// Reads the output of `helmfile build`: one document for each state file, after templating.
import type { HookSummary, Release, StateFile } from '../../../../common/src/protocol';
import { itemsOf, releaseId } from '../../state';
import { readBool, readInt, readString } from '../../state/schema';
import { normalizePath, resolvePath } from '../../text/paths';
import { entryOf, locateIn, parseYaml, type YamlNode } from '../../yaml';

export interface BuiltState {
  /** The state file's path, as `normalizePath` gives it. */
  file: string;
  /**
   * The settings that the planner's guards look at, and that an unknown may have hidden from our
   * own load.
   */
  settings: Pick<StateFile, 'hooks' | 'helmArgs' | 'syncArgs'>;
  releases: BuiltRelease[];
}

/** A release as helmfile printed it. Its `needs` are helmfile's ids, and not yet our keys. */
export type BuiltRelease = Omit<
  Release,
  'key' | 'state' | 'declaration' | 'unknown' | 'enabled' | 'localChart'
>;

export function readBuild(output: string, cwd: string, environment: string): BuiltState[] {
  const documents = output.split(/^---\r?\n(?=# +Source: )/m).slice(1);
  return documents.map((text) => {
    const { documents, faults } = parseYaml(text, locateIn(''));
    const [root] = documents;
    if (faults.length > 0 || root?.kind !== 'map') {
      throw new Error(`The output of helmfile build cannot be read. ${faults[0]?.message ?? ''}`);
    }
    // For a folder of states only `filepath` is right, and for a single file only the comment.
    const filepath = textAt(root, 'filepath');
    const isAbsolute = /^(?:[a-z]:)?[\\/]/i.test(filepath);
    const source = /^# +Source: (.*)/.exec(text)?.[1] ?? filepath;
    const defaults = at(root, 'helmDefaults');
    const fallbackContext =
      textAt(defaults, 'kubeContext') || textAt(root, 'environments', environment, 'kubeContext');
    return {
      file: resolvePath(normalizePath(cwd), isAbsolute ? filepath : source),
      settings: {
        hooks: hooksOf(root),
        helmArgs: textsOf(defaults, 'args'),
        syncArgs: textsOf(defaults, 'syncArgs'),
      },
      releases: itemsOf(root, 'releases').map((node) =>
        readRelease(node, defaults, fallbackContext),
      ),
    };
  });
}

function readRelease(
  node: YamlNode,
  defaults: YamlNode | undefined,
  fallbackContext: string,
): BuiltRelease {
  const name = textAt(node, 'name');
  const namespace = textAt(node, 'namespace');
  const context = textAt(node, 'kubeContext');
  const labels = at(node, 'labels');
  return {
    id: releaseId(context, namespace, name),
    name,
    namespace,
    kubeContext: context || fallbackContext,
    chart: textAt(node, 'chart'),
    version: textAt(node, 'version'),
    labels: (labels?.kind === 'map' ? labels.entries : []).map(({ key, value }) => [
      key.text,
      readString(value) ?? '',
    ]),
    installed: readBool(at(node, 'installed')) ?? true,
    needs: textsOf(node, 'needs'),
    hooks: hooksOf(node),
    timeout: (readInt(at(node, 'timeout')) ?? readInt(at(defaults, 'timeout'))) || undefined,
    historyMax: readInt(at(node, 'historyMax')) ?? readInt(at(defaults, 'historyMax')),
    cascade: textAt(node, 'cascade') || textAt(defaults, 'cascade') || undefined,
  };
}

function hooksOf(owner: YamlNode): HookSummary[] {
  return itemsOf(owner, 'hooks').map((hook) => ({
    events: textsOf(hook, 'events'),
    name: textAt(hook, 'name') || textAt(hook, 'command') || 'kubectlApply',
  }));
}

function textsOf(owner: YamlNode | undefined, key: string): string[] {
  return owner ? itemsOf(owner, key).flatMap((item) => readString(item) ?? []) : [];
}

function at(node: YamlNode | undefined, ...keys: string[]): YamlNode | undefined {
  return keys.reduce((parent, key) => entryOf(parent, key)?.value, node);
}

function textAt(node: YamlNode | undefined, ...keys: string[]): string {
  return readString(at(node, ...keys)) ?? '';
}
