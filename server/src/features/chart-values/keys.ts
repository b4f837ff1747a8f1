// Finds the keys that a local chart declares in its `values.yaml` and `values.schema.json`.
import { distinctBy } from '../../../../common/src/collections';
import { isSecretPath } from '../../../../common/src/secrets';
import { schemaProperties, type ChartKey } from '../../charts';
import { localChart, type LoadedRelease } from '../../state';
import type { KeyPath } from '../../state/schema';
import { childOf, isAt, type SyntaxNode } from '../../syntax';
import { resolvePath } from '../../text/paths';
import type { Snapshot } from '../../workspace';
import { code, escape, paragraphs } from '../display/markdown';
import { syntaxIn, type Document } from '../documents/document';
import {
  everyUsageOf,
  itemAround,
  nearestStates,
  releasesOfItem,
  usagesOf,
  type LoadedState,
} from '../documents/usages';

/** The keys that the chart knows in the map at `path`, if that is among a release's values. */
export function chartKeysAt(document: Document, node: SyntaxNode, path: KeyPath): ChartKey[] {
  if (document.role === 'values') return chartKeys(document, node, path);
  const isInline = isAt(path.slice(0, 4), 'releases|templates.*.values|valuesTemplate.*');
  return isInline ? chartKeys(document, node, path.slice(4)) : [];
}

/**
 * The keys that the chart knows at a path within the values of the release that `node` belongs to.
 */
export function chartKeys(document: Document, node: SyntaxNode, path: KeyPath): ChartKey[] {
  const { snapshot } = document;
  const keys = new Map<string, ChartKey>();
  for (const key of distinctBy(chartsOf(document, node), String).flatMap((folder) => [
    ...schemaProperties(snapshot.text(`${folder}/values.schema.json`), path),
    ...defaultKeys(snapshot, `${folder}/values.yaml`, path),
  ])) {
    const known = keys.get(key.name);
    const isSecret = isSecretPath([...path, key.name]);
    keys.set(key.name, {
      name: key.name,
      description: known?.description ?? key.description,
      type: known?.type ?? key.type,
      // Helm takes defaults from `values.yaml` alone.
      default: isSecret ? undefined : (key.default ?? known?.default),
      choices: isSecret ? undefined : (known?.choices ?? key.choices),
      holds: known?.holds ?? key.holds,
    });
  }
  return [...keys.values()];
}

export function describeChartKey(key: ChartKey): string {
  return paragraphs(
    key.description && escape(key.description),
    key.choices && `One of ${key.choices.map(code).join(', ')}.`,
    key.default !== undefined && `The chart's default: ${code(key.default)}`,
  );
}

function chartsOf(document: Document, node: SyntaxNode): string[] {
  const folderOf = ({ load, state }: LoadedState, release?: LoadedRelease) =>
    (release && localChart(load, state, release)?.folder) ?? [];
  if (document.role === 'values') {
    const selected = everyUsageOf(document);
    const uses = selected.length > 0 ? selected : usagesOf(document, 'all');
    return uses.flatMap((use) => folderOf(use, use.release));
  }
  const item = itemAround(node);
  if (!item) return [];
  const written = childOf(item, 'chart')?.value;
  return nearestStates(document).flatMap((loaded) => {
    const { state } = loaded;
    // A chart that is written out is taken from the text, since its release may be in a branch not
    // taken, or too broken to load.
    if (written && !written.templated) return resolvePath(state.folder, written.text);
    return releasesOfItem(state, document.file, item).flatMap((release) =>
      folderOf(loaded, release),
    );
  });
}

function defaultKeys(snapshot: Snapshot, file: string, path: KeyPath): ChartKey[] {
  const { parts, text } = syntaxIn(snapshot, file);
  const below = (nodes: readonly SyntaxNode[]) => nodes.flatMap((node) => node.children);
  const owners = path.reduce(
    (nodes, step) =>
      below(nodes).filter((node) => (node.key ? node.step === step : typeof step === 'number')),
    parts,
  );
  return below(owners).flatMap(({ key, value, style, children: [first], start }) => {
    if (!key) return [];
    const isList = style === '[' || (first !== undefined && !first.key);
    const holds = isList ? 'list' : style === '{' || first ? 'map' : undefined;
    return { name: key.text, description: commentAbove(text, start), default: value?.text, holds };
  });
}

/**
 * The comment above a key, without the markers of the tools that turn such comments into a README.
 */
function commentAbove(text: string, offset: number): string | undefined {
  const lines = text
    .slice(Math.max(0, offset - 2000), offset)
    .split('\n')
    .slice(0, -1);
  const comment = lines.slice(lines.findLastIndex((line) => !/^\s*#/.test(line)) + 1);
  const words = comment.map((line) => line.replace(/^\s*#+\s*(--\s|@param \S+)?/, '').trim());
  return words.join(' ').trim() || undefined;
}
