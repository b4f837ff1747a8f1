// Rows that say why the releases around them are missing, stale or unknown, and what to do.
import type { Deployment } from '../../../../common/src/protocol';
import { counted } from '../../../../common/src/wording';
import type { ConnectionState } from '../../cluster/model/types';
import type { RowAppearance, NoticeNode, Row } from '../../ui/tree/rows';
import { withQuotes } from '../quoted';

export function connectNotice(): Row {
  return notice('connect', {
    label: 'Connect to see live status',
    icon: 'plug',
    tone: 'busy',
    tooltip:
      'Watches Helm’s release records in the contexts that these releases use. ' +
      'Your kubeconfig may start a login. The choice is remembered for this workspace.',
    action: { command: 'connect' },
  });
}

export function serverNotice(problem: string): Row {
  return notice('server', {
    label: 'The language server is not answering',
    description: 'click to restart it',
    icon: 'error',
    tone: 'error',
    tooltip: problem,
    action: { command: 'restartServer' },
  });
}

export function contextNotices(context: string, state: ConnectionState): Row[] {
  if (!('reason' in state)) return [];
  const label = {
    retrying: `Cannot reach ${context}`,
    'login-failed': `Login to ${context} failed`,
    unusable: `Cannot use ${context}`,
  }[state.kind];
  return [clusterNotice(`context\n${context}`, label, state.reason)];
}

export function clusterNotice(id: string, label: string, reason: string): Row {
  return notice(id, {
    label,
    description: reason,
    icon: 'debug-disconnect',
    tone: 'warning',
    tooltip: `${reason}\n\nClick to try again.`,
    action: { command: 'connect' },
  });
}

export function loadNotices(parent: string, deployment: Deployment): Row[] {
  const { entry, failures, gaps, resolved } = deployment;
  const rows: Row[] = [];
  if (failures[0]) {
    const appearance: RowAppearance = {
      label: withQuotes(failures[0].message),
      icon: 'error',
      tone: 'error',
      tooltip: `helmfile would fail here:\n\n${firstFew(failures.map(({ message }) => message))}`,
      action: { command: 'openDeclaration' },
    };
    rows.push(notice(`${parent}\nfailure`, appearance, { entry, place: failures[0].place }));
    const offer: RowAppearance = {
      label: 'Ask helmfile itself',
      description: 'if you think that this loads',
      icon: 'debug-start',
      tone: 'quiet',
      tooltip: 'If helmfile loads the files, the tree, previews and runs go on from its answer.',
      action: { command: 'resolve' },
    };
    rows.push(notice(`${parent}\nask`, offer, { entry }));
  }
  if (resolved?.overruled[0]) {
    const found = firstFew(resolved.overruled.map(({ message }) => message));
    const appearance: RowAppearance = {
      label: 'As helmfile loads it',
      description: 'until a file changes',
      icon: 'info',
      tone: 'quiet',
      tooltip: `helmfile loads this state, though the extension found:\n\n${found}`,
      action: { command: 'openDeclaration' },
    };
    rows.push(
      notice(`${parent}\noverruled`, appearance, { entry, place: resolved.overruled[0].place }),
    );
  }
  if (gaps[0] && !failures[0]) {
    const appearance: RowAppearance = {
      label: 'More releases may be present',
      description: gaps.length === 1 ? withQuotes(gaps[0].reason) : counted(gaps.length, 'unknown'),
      icon: 'question',
      tone: 'quiet',
      tooltip: `${firstFew(gaps.map(({ reason }) => reason))}\n\nClick to resolve with helmfile.`,
      action: { command: 'resolve' },
    };
    rows.push(notice(`${parent}\ngaps`, appearance, { entry }));
  }
  return rows;
}

export function emptyNotice(parent: string, label: string, action: RowAppearance['action']): Row {
  return notice(`${parent}\nempty`, { label, icon: 'info', tone: 'quiet', action });
}

function notice(id: string, appearance: RowAppearance, node: Omit<NoticeNode, 'kind'> = {}): Row {
  return { id, node: { kind: 'notice', ...node }, appearance, children: [] };
}

function firstFew(lines: string[]): string {
  const more = lines.length > 5 ? [`and ${lines.length - 5} more`] : [];
  return [...lines.slice(0, 5).map(withQuotes), ...more].join('\n');
}
