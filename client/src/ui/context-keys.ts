// The context keys that the `when` clauses of package.json read.
import { commands } from 'vscode';

type ContextKey =
  | 'loaded'
  | 'hasEntries'
  | 'connected'
  | 'helmfileMissing'
  | 'inStateFile'
  | 'inReleaseValues'
  | 'inEffectiveValues'
  | 'filtered'
  | 'onlyAttention'
  | 'hasRuns'
  | 'hasSynced'
  | 'hasPickedEnvironment'
  | 'running'
  | 'offer'
  | 'secrets';

type ContextValue = boolean | string | undefined;

const values = new Map<ContextKey, ContextValue>();

/** Sets `helmfileWorkspace.<key>`, for the `when` clauses of menus and welcome content. */
export function setContextKey(key: ContextKey, value: ContextValue): void {
  if (values.get(key) === value) return;
  values.set(key, value);
  void commands.executeCommand('setContext', `helmfileWorkspace.${key}`, value);
}
