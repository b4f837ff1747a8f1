// Finds the numbers and booleans of a manifest that stand where Kubernetes takes only a string.
import { entryOf, type YamlNode, type YamlScalar } from '../../yaml';

export interface Misprint {
  /** The object's kind. */
  readonly kind: string;
  /** Such as `env.PORT` or `annotations.prometheus.io/port`. */
  readonly field: string;
  /** As the chart printed it. */
  readonly text: string;
  /** Where it stands in the manifest. */
  readonly start: number;
  readonly type: 'number' | 'boolean';
}

/** The kinds that Kubernetes itself defines. Another's `env` may well take numbers. */
const builtInGroup = /^(v1|(apps|batch|policy|autoscaling|[\w.]+\.k8s\.io)\/v\w+)$/;

/** In Kubernetes' own kinds, these hold maps or lists of strings, at any depth. */
const stringMaps = /^(labels|annotations|matchLabels|nodeSelector)$/;
const stringLists = /^(args|command)$/;
/** The lists whose items have a `value` that is a string. */
const valueLists = /^(env|httpHeaders|tolerations|sysctls)$/;

/** Whether we know what the `spec` of such an object must hold. */
export function hasKnownSpec(apiVersion: string, kind: string): boolean {
  return builtInGroup.test(apiVersion) && kind !== 'CustomResourceDefinition';
}

export function misprintsIn(root: YamlNode | undefined): Misprint[] {
  const textAt = (node: YamlNode | undefined, key: string) => {
    const value = entryOf(node, key)?.value;
    return value?.kind === 'scalar' ? value.text : '';
  };
  const kind = textAt(root, 'kind');
  const found: Misprint[] = [];
  const expect = (node: YamlNode | undefined, field: string) => {
    const type = node?.kind === 'scalar' && typeNames[node.type];
    if (type) found.push({ kind, field, text: node.text, start: node.start, type });
  };
  const expectEntries = (map: YamlNode | undefined, field: string) => {
    if (map?.kind === 'map')
      for (const { key, value } of map.entries) expect(value, `${field}.${key.text}`);
  };
  const walk = (node: YamlNode | undefined): void => {
    if (node?.kind === 'list') node.items.forEach(walk);
    if (node?.kind !== 'map') return;
    for (const { key, value } of node.entries) {
      const [name, items] = [key.text, value.kind === 'list' ? value.items : []];
      if (stringMaps.test(name)) expectEntries(value, name);
      else if (stringLists.test(name)) for (const item of items) expect(item, name);
      else if (name === 'image') expect(value, name);
      else if (!valueLists.test(name)) walk(value);
      else
        for (const item of items)
          expect(
            entryOf(item, 'value')?.value,
            `${name}.${textAt(item, 'name') || textAt(item, 'key')}`,
          );
    }
  };

  const at = (key: string) => entryOf(root, key)?.value;
  const apiVersion = textAt(root, 'apiVersion');
  if (hasKnownSpec(apiVersion, kind)) walk(at('spec'));
  walk(at('metadata'));
  if (apiVersion !== 'v1') return found;
  if (kind === 'Service') expectEntries(entryOf(at('spec'), 'selector')?.value, 'selector');
  if (kind === 'ConfigMap' || kind === 'Secret')
    for (const key of ['data', 'stringData']) expectEntries(at(key), key);
  return found;
}

const typeNames: Partial<Record<YamlScalar['type'], Misprint['type']>> = {
  int: 'number',
  float: 'number',
  bool: 'boolean',
};
