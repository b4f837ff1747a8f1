import { ThemeColor, ThemeIcon, TreeItemCollapsibleState, type TreeItem } from 'vscode';
import type { Deployment } from '../../../../common/src/protocol';
import type { LiveObject } from '../../cluster/objects/live-objects';
import type { Target } from '../../cluster/types';
import { isMap } from '../../util/untyped';
import { plainLabel } from '../text';
import { toneColors } from '../tree/items';
import type { DetailNode } from '../tree/nodes';
import type { Tone } from '../tree/status';

export interface ObjectNode extends DetailNode {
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

interface DetailLook {
  id: string;
  label: string;
  /** Shown after the label, and read out with it. Empty ones are left out. */
  facts?: string[];
  /** For the tooltip. */
  detail?: string;
  icon: string;
  tone?: Tone;
  contextValue?: string;
  expansion?: 'Collapsed' | 'Expanded';
}

export function detailItem(look: DetailLook): TreeItem {
  const facts = look.facts?.filter(Boolean) ?? [];
  const spoken = [look.label, ...facts].join(', ');
  return {
    id: look.id,
    label: plainLabel(look.label),
    description: plainLabel(facts.join(' · ')),
    tooltip: [spoken, look.detail].filter(Boolean).join('\n\n'),
    accessibilityInformation: { label: spoken },
    iconPath: new ThemeIcon(look.icon, look.tone && new ThemeColor(toneColors[look.tone])),
    contextValue: look.contextValue,
    collapsibleState: TreeItemCollapsibleState[look.expansion ?? 'None'],
  };
}

/** Makes a click on the row run a command on it. */
export function onClick<Node extends DetailNode>(node: Node, command: string): Node {
  node.item.command = { title: 'Open', command: `helmfileWorkspace.${command}`, arguments: [node] };
  return node;
}
