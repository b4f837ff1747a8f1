import {
  ThemeColor,
  ThemeIcon,
  TreeItemCollapsibleState,
  Uri,
  type FileDecoration,
  type FileDecorationProvider,
  type TreeItem,
} from 'vscode';
import { plainLabel } from '../text';
import type { Look, Row } from './look';
import type { Tone } from './status';

export function treeItemOf({ id, node, look }: Row): TreeItem {
  const color = look.tone && new ThemeColor(toneColors[look.tone]);
  const { Collapsed, Expanded, None } = TreeItemCollapsibleState;
  return {
    id,
    label: plainLabel(look.label),
    description: look.description && plainLabel(look.description),
    iconPath: look.icon && new ThemeIcon(look.icon, color),
    resourceUri: look.mark && Uri.from({ scheme: markScheme, path: `/${look.mark}` }),
    tooltip: look.tooltip ?? look.label,
    accessibilityInformation: { label: look.accessibleName ?? look.label },
    contextValue: look.contextValue,
    collapsibleState: look.expansion
      ? look.expansion === 'expanded'
        ? Expanded
        : Collapsed
      : None,
    command: look.action && {
      title: look.label,
      command: `helmfileWorkspace.${look.action.command}`,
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

const marks: Record<NonNullable<Look['mark']>, FileDecoration> = {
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
