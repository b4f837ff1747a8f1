// Offers helmfile's verbs as tasks.
import { resolve } from 'node:path';
import {
  CancellationError,
  CustomExecution,
  Task,
  tasks,
  TaskScope,
  workspace,
  Uri,
  type Pseudoterminal,
  type TaskDefinition,
  type WorkspaceFolder,
} from 'vscode';
import { releaseVerbs } from '../../plan/model/plan';
import { summarize } from '../../run/execution/summary';
import type { Run } from '../../run/run';
import type { Session } from '../../session/session';
import { listAt, messageOf } from '../../util/untyped';
import type { RunOutput } from '../../views/runs/output';
import { OutputTerminal } from '../../views/runs/terminal';
import { argumentKeys } from '../choosing/arguments';
import { updateLockFile } from './lock-file';
import { runVerb } from './start';
import { taskProblem } from './task-keys';

const type = 'helmfile';
const taskVerbs = [...releaseVerbs, 'deps'] as const;

/** A task is the command of the same name, confirmation and guards included. */
export function registerTasks(session: Session, output: RunOutput): void {
  const taskFor = (
    definition: TaskDefinition,
    scope: WorkspaceFolder | TaskScope,
    name: string,
  ) => {
    const folder = typeof scope === 'object' ? scope : undefined;
    const execution = new CustomExecution((resolved) =>
      Promise.resolve(terminalFor(session, output, { written: definition, resolved }, folder)),
    );
    return new Task(definition, scope, name, type, execution, []);
  };
  session.own(
    tasks.registerTaskProvider(type, {
      async provideTasks() {
        if (!workspace.isTrusted) return [];
        await session.deployments.ready();
        return session.deployments.entries.flatMap(({ summary }) => {
          const scope = workspace.getWorkspaceFolder(Uri.file(summary.file)) ?? TaskScope.Workspace;
          const file = workspace.asRelativePath(summary.file, false);
          return taskVerbs.map((command) =>
            taskFor({ type, command, file }, scope, `${command} ${file}`),
          );
        });
      },
      resolveTask: (task) => taskFor(task.definition, task.scope ?? TaskScope.Workspace, task.name),
    }),
  );
}

/** The tasks of the user, of the workspace file and of the folder, with every key that they have. */
function writtenTasks(folder: WorkspaceFolder | undefined): unknown[] {
  const found = workspace.getConfiguration('tasks', folder).inspect('tasks');
  return ['workspaceFolderValue', 'workspaceValue', 'globalValue'].flatMap((level) =>
    listAt(found, level),
  );
}

/** `resolved` is the definition with its variables, such as `${input:tier}`, filled in. */
function terminalFor(
  session: Session,
  output: RunOutput,
  { written, resolved }: Record<'written' | 'resolved', Record<string, unknown>>,
  folder: WorkspaceFolder | undefined,
): Pseudoterminal {
  let current: Run | undefined;
  let closed = false;
  const terminal = new OutputTerminal(() => {
    closed = true;
    current?.end('wind-down');
  });
  const queued = (run: Run) => {
    current = run;
    output.redirect(run, terminal);
    // The queue takes the run in only after this.
    if (closed) queueMicrotask(() => run.end('wind-down'));
  };
  const execute = async () => {
    const problem = taskProblem(written, writtenTasks(folder));
    if (problem) throw new Error(problem);
    const { file } = resolved;
    const verb = taskVerbs.find((one) => one === resolved.command);
    if (!verb) throw new Error(`"command" must be one of ${taskVerbs.join(', ')}.`);
    const argument = {
      ...Object.fromEntries(argumentKeys.map((key) => [key, resolved[key]])),
      file: folder && typeof file === 'string' && file ? resolve(folder.uri.fsPath, file) : file,
    };
    const run = await (verb === 'deps'
      ? updateLockFile(session, [argument], { queued })
      : runVerb(session, verb, [argument], { queued }));
    if (!run) throw new CancellationError();
    return summarize(run).tone === 'success' ? 0 : 1;
  };
  void execute().then(
    (code) => terminal.finish(code),
    (error: unknown) => {
      terminal.write(
        error instanceof CancellationError ? 'Cancelled: nothing was changed.' : messageOf(error),
      );
      terminal.finish(1);
    },
  );
  return terminal;
}
