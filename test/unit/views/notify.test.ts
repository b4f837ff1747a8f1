import { expect, test, vi } from 'vitest';
import { showInfo, Refusal } from '../../../client/src/ui/notifications';

const { shown, CancellationError } = vi.hoisted(() => ({
  shown: [] as string[],
  CancellationError: class extends Error {},
}));

vi.mock('vscode', () => {
  const pressingFirst = (level) => async (message, button) => {
    shown.push(`${level}: ${message}`);
    return button;
  };
  return {
    CancellationError,
    window: {
      showInformationMessage: pressingFirst('info'),
      showWarningMessage: pressingFirst('warning'),
      showErrorMessage: pressingFirst('error'),
    },
  };
});

test.each([
  [new Error('Broken.'), ['error: Broken.']],
  [new Refusal('Not now.'), ['warning: Not now.']],
  [new CancellationError('Cancelled'), []],
])('a button whose action throws %s leaves no rejection behind', async (error, expected) => {
  shown.length = 0;
  await showInfo('Done.', { Next: () => Promise.reject(error) });
  expect(shown).toEqual(['info: Done.', ...expected]);
});
