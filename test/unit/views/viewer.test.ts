import { expect, test, vi } from 'vitest';
import { TabInputText, window } from 'vscode';
import { Viewer } from '../../../client/src/ui/viewer';

vi.mock('vscode', async () => ({
  ...(await import('./editor-stand-in')),
  TabInputText: class {},
  window: {
    tabGroups: { all: [], activeTabGroup: {}, onDidChangeTabs: vi.fn(), onDidChangeTabGroups() {} },
  },
}));

test('after a disconnect, a tab follows the cluster no longer and says so', async () => {
  let text = '';
  const viewer = new Viewer({
    show: async () => ({ document: {} }),
    set: (_, next) => (text = next),
  });
  const dispose = vi.fn();
  await viewer.open(
    ['web.yaml'],
    () => 'replicas: 1',
    (update) => {
      update(() => 'replicas: 2');
      return { dispose };
    },
  );
  expect(text).toBe('replicas: 2');
  viewer.stopFollowing();
  expect(dispose).toHaveBeenCalledOnce();
  expect(text).toBe('# No longer live: you disconnected.\nreplicas: 2');
});

test('closing a tab takes its revealed text out of the document that the editor keeps', async () => {
  let text = '';
  const uri = 'values.yaml';
  const viewer = new Viewer({
    show: async () => ({ document: { uri } }),
    set: (_, next) => (text = next),
  });
  const tab = { input: Object.assign(new TabInputText(), { uri }) };
  const group = Object.assign(window.tabGroups.activeTabGroup, { tabs: [tab], activeTab: tab });
  window.tabGroups.all.push(group);
  await viewer.openAsked([uri], async (revealed) => (revealed ? 'hunter2' : '********'));
  viewer.setRevealed(true);
  await expect.poll(() => text).toBe('hunter2');

  Object.assign(group, { tabs: [], activeTab: undefined });
  window.tabGroups.onDidChangeTabs.mock.lastCall[0]();
  expect(text).toBe('********');
});
