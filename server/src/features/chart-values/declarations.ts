// What one chart's own files declare of the keys in a map: `values.yaml`, `values.schema.json` and
// the dependencies in `Chart.yaml`.
import { cached } from '../../../../common/src/collections';
import {
  schemaProperties,
  textOfFile,
  type Chart,
  type ChartFile,
  type ChartKey,
} from '../../charts';
import type { KeyPath } from '../../state/schema';
import type { Span } from '../../text/spans';
import { entryOf, locateIn, parseYaml, type YamlNode } from '../../yaml';
import { Comments } from './comments';
import { startsWith, stepsOf, subchartsOf, type Scope } from './scopes';

export interface Declaration extends ChartKey {
  /** It is a function, since finding a place in a large schema takes a parse. */
  readonly place: () => Span | undefined;
}

export function inDefaults({ chart, path }: Scope): Declaration[] {
  const file = fileOf(chart, 'values.yaml');
  if (!file) return [];
  // Any item of a default list is an example of what an item holds.
  const owners = path.reduce<readonly YamlNode[]>(
    (nodes, step) =>
      nodes.flatMap((node) => {
        if (typeof step === 'string') return entryOf(node, step)?.value ?? [];
        return node.kind === 'list' ? node.items : [];
      }),
    documentsOf(file),
  );
  const comments = cached(commentsByFile, file, () => new Comments(textOfFile(file)));
  return owners
    .flatMap((owner) => (owner.kind === 'map' ? owner.entries : []))
    .map((entry) => {
      const { key, value } = entry;
      return {
        name: key.text,
        description: comments.on([...path, key.text], entry),
        choices: value.kind === 'scalar' && value.type === 'bool' ? switches : undefined,
        holds: value.kind === 'scalar' ? undefined : value.kind,
        place: () => key.origin,
      };
    });
}

export function inSchema({ chart: { schema }, path }: Scope): Declaration[] {
  if (!schema) return [];
  return schemaProperties(textOfFile(schema), path).map((key) => ({
    ...key,
    place: () => {
      const way = key.within?.();
      return way && entryOf(nodeAt(documentsOf(schema)[0], way), key.name)?.key.origin;
    },
  }));
}

/** The names of subcharts, and the keys that switch them on. */
export function inDependencies({ chart, path }: Scope): Declaration[] {
  const written = ['requirements.yaml', 'Chart.yaml']
    .flatMap((name) => fileOf(chart, name) ?? [])
    .map((file) => nodeAt(documentsOf(file)[0], ['dependencies']))
    .find(Boolean);
  const switchesOf = (chart.metadata.dependencies ?? []).flatMap((dependency, index) => {
    const { name, alias, condition, tags } = dependency;
    const description = `Decides whether the subchart ${alias || name} is installed.`;
    const keys = [
      ...condition.split(',').map((one) => ({ steps: stepsOf(one), field: 'condition' })),
      ...tags.map((tag) => ({ steps: ['tags', tag], field: 'tags' })),
    ];
    return keys.flatMap(({ steps, field }): Declaration[] => {
      const step = steps[path.length];
      if (step === undefined || !startsWith(steps, path)) return [];
      const place = () => nodeAt(written, [index, field])?.origin;
      return steps.length > path.length + 1
        ? [{ name: step, holds: 'map', place }]
        : [{ name: step, description, choices: switches, place }];
    });
  });
  if (path.length > 0) return switchesOf;

  const subcharts = subchartsOf(chart).flatMap(({ name, subchart }): Declaration[] => {
    const { name: own, version, isLibrary } = subchart.metadata;
    const file = fileOf(subchart, 'values.yaml') ?? fileOf(subchart, 'Chart.yaml');
    const description = `The values of the subchart ${own} ${version}.`;
    const place = () => file && { file: file.path, start: 0, end: 0 };
    return isLibrary ? [] : [{ name, description, holds: 'map', place }];
  });
  return [
    ...subcharts,
    ...switchesOf.filter(({ name }) => !subcharts.some((s) => s.name === name)),
  ];
}

const switches = ['true', 'false'];

const documents = new WeakMap<ChartFile, readonly YamlNode[]>();
const commentsByFile = new WeakMap<ChartFile, Comments>();

/** JSON is read as YAML too, which gives its positions. */
function documentsOf(file: ChartFile): readonly YamlNode[] {
  const parse = () => parseYaml(textOfFile(file), locateIn(file.path), { library: 'v2' }).documents;
  return cached(documents, file, parse);
}

function fileOf({ sources }: Chart, name: string): ChartFile | undefined {
  return sources.find((file) => file.name === name);
}

function nodeAt(root: YamlNode | undefined, path: KeyPath): YamlNode | undefined {
  return path.reduce(
    (node, step) =>
      node?.kind === 'list' ? node.items[Number(step)] : entryOf(node, String(step))?.value,
    root,
  );
}
