import { expect, test, vi } from 'vitest';
import { Viewer } from '../../../client/src/ui/viewer';

vi.mock('vscode', async () => ({
  ...(await import('./editor-stand-in')),
  window: {
    tabGroups: { all: [], activeTabGroup: {}, onDidChangeTabs() {}, onDidChangeTabGroups() {} },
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
