// Answers requests for quick fixes.
import {
  CodeActionKind,
  Command,
  CreateFile,
  ErrorCodes,
  RenameFile,
  ResponseError,
  TextDocumentEdit,
  TextEdit,
  type CodeAction,
  type CodeActionParams,
  type ServerCapabilities,
  WorkspaceEdit,
} from 'vscode-languageserver/node';
import { silencingFix, type Fix } from '../rules';
import type { Converter } from './convert';
import { toDiagnostic } from './diagnostics';
import { guarded, type ServerContext } from './requests';

/** Its argument is the edit of a fix. */
const applyFix = 'helmfile-ls.applyFix';

export function serveCodeActions(server: ServerContext): ServerCapabilities {
  const { connection, capabilities } = server;
  const answer = (present: (action: CodeAction) => (CodeAction | Command)[]) =>
    connection.onCodeAction(
      guarded(server, (params: CodeActionParams, convert) =>
        quickFixes(server, params, convert).flatMap(present),
      ),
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

function quickFixes(
  server: ServerContext,
  params: CodeActionParams,
  convert: Converter,
): CodeAction[] {
  const file = convert.uris.toFile(params.textDocument.uri);
  const only = params.context?.only;
  if (file === undefined || only?.every((kind) => !CodeActionKind.QuickFix.startsWith(kind))) {
    return [];
  }
  const { start, end } = convert.span(file, params.range);
  const text = convert.snapshot.text(file) ?? '';
  const knowsPreferred = server.capabilities.textDocument?.codeAction?.isPreferredSupport;
  const fixes: CodeAction[] = [];
  const silencers: CodeAction[] = [];
  for (const diagnostic of server.service.diagnosticsOf(file)) {
    if (diagnostic.span.end < start || end < diagnostic.span.start) continue;
    const action = (fix: Fix, isPreferred: boolean): CodeAction => ({
      title: fix.title,
      kind: CodeActionKind.QuickFix,
      diagnostics: [toDiagnostic(diagnostic, convert, server.capabilities)],
      isPreferred: knowsPreferred ? isPreferred : undefined,
      ...(fix.command
        ? { command: toCommand(fix.title, fix.command) }
        : { edit: toWorkspaceEdit(fix, convert) }),
    });
    const possible = diagnostic.fixes().filter((fix) => clientCanApply(server, fix));
    fixes.push(...possible.map((fix, index) => action(fix, index === 0)));
    const silencer = silencingFix(diagnostic, text);
    if (silencer) silencers.push(action(silencer, false));
  }
  return [...fixes, ...silencers];
}

/** Whether the client can run a command, and create and rename files, as a fix needs. */
function clientCanApply(server: ServerContext, { create, rename, command }: Fix): boolean {
  if (command) return server.isOurExtension;
  const abilities = server.capabilities.workspace?.workspaceEdit;
  const can = (operation: 'create' | 'rename') =>
    !!abilities?.documentChanges && !!abilities.resourceOperations?.includes(operation);
  return (!create || can('create')) && (!rename || can('rename'));
}

function toCommand(title: string, { name, argument }: NonNullable<Fix['command']>): Command {
  return { title, command: `helmfileWorkspace.${name}`, arguments: argument ? [argument] : [] };
}

function toWorkspaceEdit({ edits, create, rename }: Fix, convert: Converter): WorkspaceEdit {
  const changes = convert.edits(edits);
  if (!create && !rename) return { changes };
  const edit = (uri: string, textEdits: TextEdit[]) =>
    TextDocumentEdit.create({ uri, version: null }, textEdits);
  const documentChanges: WorkspaceEdit['documentChanges'] = Object.entries(changes).map(
    ([uri, textEdits]) => edit(uri, textEdits),
  );
  if (create) {
    const uri = convert.uris.fromFile(create.file);
    documentChanges.push(CreateFile.create(uri));
    if (create.text) {
      documentChanges.push(edit(uri, [TextEdit.insert({ line: 0, character: 0 }, create.text)]));
    }
  }
  if (rename) {
    const { uris } = convert;
    documentChanges.push(RenameFile.create(uris.fromFile(rename.from), uris.fromFile(rename.to)));
  }
  return { documentChanges };
}
