// Checks the keys of a task as the user wrote it. The editor silently drops those that it does not
// know, so a task with a misspelt "selectors" would reach us as a task for every release.
import { isDeepStrictEqual } from 'node:util';
import { isMap, mapAt, textAt } from '../../util/untyped';
import { argumentKeys, hasNoKey } from '../choosing/arguments';

const ownKeys = ['command', ...argumentKeys];
const platforms = ['windows', 'osx', 'linux'];

/** What the editor reads of a task of any type, older spellings included. */
const editorKeys = [
  ...['type', 'label', 'detail', 'icon', 'hide', 'group', 'inAgents', 'isBackground'],
  ...['dependsOn', 'dependsOrder', 'options', 'presentation', 'problemMatcher'],
  ...['promptOnClose', 'runOptions', ...platforms],
  ...['taskName', 'identifier', 'isWatching', 'isBuildCommand', 'isTestCommand'],
  ...['echoCommand', 'showOutput'],
];

/**
 * Why the task with this definition must not run, given every task that is written down. Tasks that
 * differ only in dropped keys are one to the editor, so a fault in any of them counts.
 */
export function taskProblem(definition: Record<string, unknown>, written: unknown[]) {
  const isSame = (task: Record<string, unknown>) =>
    ['type', ...ownKeys].every((key) =>
      isDeepStrictEqual(task[key] ?? null, definition[key] ?? null),
    );
  for (const task of written.filter(isMap).filter(isSame)) {
    const fault = faultOf(task);
    const label = textAt(task, 'label');
    if (fault) return `Nothing was started. The task ${label && `"${label}" `}${fault}`;
  }
  return undefined;
}

function faultOf(task: Record<string, unknown>): string | undefined {
  const stray = Object.keys(task).find((key) => ![...ownKeys, ...editorKeys].includes(key));
  if (stray !== undefined) return hasNoKey(stray, ownKeys, editorKeys);
  const empty = ownKeys.find((key) => task[key] === null);
  if (empty) return `has null for "${empty}". Give it a value, or remove it.`;
  for (const platform of platforms) {
    const lost = Object.keys(mapAt(task, platform)).find((key) => !editorKeys.includes(key));
    if (lost !== undefined) {
      return `has "${lost}" under "${platform}", where the editor ignores it. Make a task for each platform.`;
    }
  }
  return undefined;
}
