// The rows of objects and revisions below a release, and how they become tree items.
import { ThemeColor, ThemeIcon, TreeItemCollapsibleState, type TreeItem } from 'vscode';
import type { Deployment } from '../../../../common/src/protocol';
import type { Target } from '../../cluster/model/types';
import type { LiveObject } from '../../cluster/objects/live-objects';
import { plainLabel } from '../../ui/plain-text';
import { toneColors } from '../../ui/tree/items';
import type { DetailNode } from '../../ui/tree/nodes';
import type { Tone } from '../../ui/tree/rows';
import { isMap } from '../../util/untyped';

export interface ObjectNode extends DetailNode {
  deployment: Deployment;
  target: Target;
  live: LiveObject;
}

export interface RevisionNode extends DetailNode {
  deployment: Deployment;
  target: Target;
  revision: number;
}

export function isObjectNode(value: unknown): value is ObjectNode {
  return isMap(value) && value.kind === 'detail' && 'live' in value;
}

export function isRevisionNode(value: unknown): value is RevisionNode {
  return isMap(value) && value.kind === 'detail' && 'revision' in value;
}

interface DetailAppearance {
  id: string;
  label: string;
  /** Shown after the label, and read out with it. Empty ones are left out. */
  description?: string[];
  /** What the row itself shows, where there is no room for all that is read out. */
  brief?: { label?: string; description?: string[] };
  /** For the tooltip. */
  detail?: string;
  icon: string;
  tone?: Tone;
  contextValue?: string;
  expansion?: 'Collapsed' | 'Expanded';
}

export function detailItem(appearance: DetailAppearance): TreeItem {
  const parts = appearance.description?.filter(Boolean) ?? [];
  const spoken = [appearance.label, ...parts].join(', ');
  return {
    id: appearance.id,
    label: plainLabel(appearance.brief?.label ?? appearance.label),
    description: plainLabel((appearance.brief?.description ?? parts).filter(Boolean).join(' · ')),
    tooltip: [spoken, appearance.detail].filter(Boolean).join('\n\n'),
    accessibilityInformation: { label: spoken },
    iconPath: new ThemeIcon(
      appearance.icon,
      appearance.tone && new ThemeColor(toneColors[appearance.tone]),
    ),
    contextValue: appearance.contextValue,
    collapsibleState: TreeItemCollapsibleState[appearance.expansion ?? 'None'],
  };
}

/** Makes a click on the row run a command on it. */
export function onClick<Node extends DetailNode>(node: Node, command: string): Node {
  node.item.command = { title: 'Open', command: `helmfileWorkspace.${command}`, arguments: [node] };
  return node;
}
