// Answers requests for quick fixes.
import {
  CodeActionKind,
  Command,
  ErrorCodes,
  LSPErrorCodes,
  ResponseError,
  WorkspaceEdit,
  type CancellationToken,
  type CodeAction,
  type CodeActionParams,
  type ServerCapabilities,
} from 'vscode-languageserver/node';
import type { Work } from '../charts';
import { quickFixesOf, type QuickFix } from '../features';
import type { Diagnostic } from '../rules';
import { inSlices } from '../service/slices';
import type { Snapshot } from '../workspace';
import { Converter } from './convert';
import { toDiagnostic } from './diagnostics';
import { logInternalError, throwIfCancelled, type ServerContext } from './requests';
import { canApply, toWorkspaceEdit } from './workspace-edits';

/**
 * Editors ask at every move of the cursor, so the fixes of a diagnostic are tried only once. Any
 * change that could alter them brings new diagnostics.
 */
const tried = new WeakMap<Diagnostic, readonly QuickFix[]>();

/** A selection can hold a thousand diagnostics, and each costs a trial. */
const mostDiagnostics = 20;

/** Its argument is the edit of a fix. */
const applyFix = 'helmfile-ls.applyFix';

export function serveCodeActions(server: ServerContext): ServerCapabilities {
  const { connection, capabilities } = server;
  const answer = (present: (action: CodeAction) => (CodeAction | Command)[]) =>
    connection.onCodeAction(async (params, token) =>
      (await actionsAt(server, params, token)).flatMap(present),
    );
  if (capabilities.textDocument?.codeAction?.codeActionLiteralSupport) {
    answer((action) => [action]);
    return { codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] } };
  }
  // Any other client gets commands, and a command can only ask the client to apply the edit.
  if (!capabilities.workspace?.applyEdit) {
    answer(() => []);
    return {};
  }
  answer(({ title, edit, command }) => [command ?? Command.create(title, applyFix, edit)]);
  connection.onExecuteCommand(async ({ command, arguments: given }) => {
    const edit: unknown = given?.[0];
    if (command !== applyFix || !WorkspaceEdit.is(edit))
      throw new ResponseError(
        ErrorCodes.InvalidParams,
        `The only command is ${applyFix}, which takes an edit.`,
      );
    await connection.workspace.applyEdit(edit);
    return null;
  });
  return { codeActionProvider: true, executeCommandProvider: { commands: [applyFix] } };
}

/** Works out the answer between other messages, so that typing never waits for a trial. */
async function actionsAt(
  server: ServerContext,
  params: CodeActionParams,
  token: CancellationToken,
): Promise<CodeAction[]> {
  const file = server.uris.toFile(params.textDocument.uri);
  const only = params.context?.only;
  if (file === undefined || only?.every((kind) => !CodeActionKind.QuickFix.startsWith(kind)))
    return [];
  const version = server.versions.get(file);
  try {
    if (diagnosticsAt(server, file, params).length === 0) return [];
    for (;;) {
      // Until every environment is checked, a diagnostic lacks the fixes that the others propose.
      await server.service.searched();
      throwIfCancelled(token);
      // After a change to another file the range still holds, so the work only starts again.
      if (server.versions.get(file) !== version)
        throw new ResponseError(LSPErrorCodes.ContentModified, 'The file has changed.');
      const snapshot = server.service.snapshot();
      const diagnostics = diagnosticsAt(server, file, params);
      const work = codeActions(server, diagnostics, new Converter(snapshot, server.uris));
      const done = await inSlices(work, () => {
        throwIfCancelled(token);
        return isCurrent(snapshot);
      });
      if (done) return done.result;
    }
  } catch (error) {
    if (error instanceof ResponseError) throw error;
    logInternalError(server.connection, error);
    return [];
  }
}

/** A snapshot throws at any use once the workspace has changed. */
function isCurrent(snapshot: Snapshot): boolean {
  try {
    return Array.isArray(snapshot.folders);
  } catch {
    return false;
  }
}

function diagnosticsAt({ service, uris }: ServerContext, file: string, params: CodeActionParams) {
  const { start, end } = new Converter(service.snapshot(), uris).span(file, params.range);
  const touched = service
    .diagnosticsOf(file)
    .filter(({ span }) => start <= span.end && span.start <= end);
  return touched.slice(0, mostDiagnostics);
}

function* codeActions(
  server: ServerContext,
  diagnostics: readonly Diagnostic[],
  convert: Converter,
): Work<CodeAction[]> {
  const { capabilities } = server;
  const knowsPreferred = capabilities.textDocument?.codeAction?.isPreferredSupport;
  const fixes: CodeAction[] = [];
  const silencers: CodeAction[] = [];
  for (const diagnostic of diagnostics) {
    const all = tried.get(diagnostic) ?? (yield* quickFixesOf(convert.snapshot, diagnostic));
    tried.set(diagnostic, all);
    const possible = all.filter((fix) =>
      fix.command ? server.isOurExtension : canApply(capabilities, fix),
    );
    for (const [index, fix] of possible.entries()) {
      (fix.effect === 'silences' ? silencers : fixes).push({
        title: fix.title,
        kind: CodeActionKind.QuickFix,
        diagnostics: [toDiagnostic(diagnostic, convert, capabilities)],
        isPreferred: knowsPreferred ? index === 0 && fix.effect === 'mends' : undefined,
        ...(fix.command
          ? { command: toCommand(fix.title, fix.command) }
          : { edit: toWorkspaceEdit(fix, convert) }),
      });
    }
  }
  return [...fixes, ...silencers];
}

function toCommand(title: string, { name, argument }: NonNullable<QuickFix['command']>): Command {
  return { title, command: `helmfileWorkspace.${name}`, arguments: argument ? [argument] : [] };
}
