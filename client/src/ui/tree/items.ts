// Turns a row's plain data into the editor's tree item, with its icon and colours.
import {
  ThemeColor,
  ThemeIcon,
  TreeItemCollapsibleState,
  Uri,
  type FileDecoration,
  type FileDecorationProvider,
  type TreeItem,
} from 'vscode';
import { plainLabel } from '../plain-text';
import type { RowAppearance, Row, Tone } from './rows';

export function treeItemOf({ id, node, appearance }: Row): TreeItem {
  const color = appearance.tone && new ThemeColor(toneColors[appearance.tone]);
  const { Collapsed, Expanded, None } = TreeItemCollapsibleState;
  const states = { collapsed: Collapsed, expanded: Expanded, none: None };
  return {
    id,
    label: plainLabel(appearance.label),
    description: appearance.description && plainLabel(appearance.description),
    iconPath: appearance.icon && new ThemeIcon(appearance.icon, color),
    resourceUri: appearance.mark && Uri.from({ scheme: markScheme, path: `/${appearance.mark}` }),
    tooltip: appearance.tooltip ?? appearance.label,
    accessibilityInformation: { label: appearance.accessibleName ?? appearance.label },
    contextValue: appearance.contextValue,
    collapsibleState: states[appearance.expansion ?? 'none'],
    command: appearance.action && {
      title: appearance.label,
      command: `helmfileWorkspace.${appearance.action.command}`,
      arguments: [node],
    },
  };
}

/** The editor colours a row's label only as the decoration of a resource. */
export const markDecorations: FileDecorationProvider = {
  provideFileDecoration: ({ scheme, path }) =>
    scheme === markScheme ? marks[path.slice(1) as keyof typeof marks] : undefined,
};

const markScheme = 'helmfile-workspace-mark';

const marks: Record<NonNullable<RowAppearance['mark']>, FileDecoration> = {
  error: { badge: '!', color: new ThemeColor('list.errorForeground') },
  warning: { badge: '•', color: new ThemeColor('list.warningForeground') },
  dimmed: { color: new ThemeColor('list.deemphasizedForeground') },
};

export const toneColors: Record<Tone, string> = {
  good: 'testing.iconPassed',
  warning: 'problemsWarningIcon.foreground',
  error: 'problemsErrorIcon.foreground',
  busy: 'textLink.foreground',
  quiet: 'descriptionForeground',
};
