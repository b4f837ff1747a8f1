// Answers requests for quick fixes.
import {
  CodeActionKind,
  CreateFile,
  RenameFile,
  TextDocumentEdit,
  TextEdit,
  type CodeAction,
  type CodeActionParams,
  type ServerCapabilities,
  type WorkspaceEdit,
} from 'vscode-languageserver/node';
import { silencingFix, type Fix } from '../rules';
import type { Converter } from './convert';
import { toDiagnostic } from './diagnostics';
import { guarded, type ServerContext } from './requests';

export function serveCodeActions(server: ServerContext): ServerCapabilities {
  server.connection.onCodeAction(
    guarded(server, (params: CodeActionParams, convert) => quickFixes(server, params, convert)),
  );
  return { codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] } };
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
  const fixes: CodeAction[] = [];
  const silencers: CodeAction[] = [];
  for (const diagnostic of server.service.diagnosticsOf(file)) {
    if (diagnostic.span.end < start || end < diagnostic.span.start) continue;
    const action = (fix: Fix, isPreferred: boolean): CodeAction => ({
      title: fix.title,
      kind: CodeActionKind.QuickFix,
      diagnostics: [toDiagnostic(diagnostic, convert)],
      isPreferred,
      edit: toWorkspaceEdit(fix, convert),
    });
    const possible = diagnostic.fixes().filter((fix) => clientCanApply(server, fix));
    fixes.push(...possible.map((fix, index) => action(fix, index === 0)));
    const silencer = silencingFix(diagnostic, text);
    if (silencer) silencers.push(action(silencer, false));
  }
  return [...fixes, ...silencers];
}

/**
 * Whether the client can create and rename files as a fix needs. One that says nothing of its
 * abilities is offered everything.
 */
function clientCanApply({ capabilities }: ServerContext, { create, rename }: Fix): boolean {
  const abilities = capabilities.workspace?.workspaceEdit;
  const can = (operation: 'create' | 'rename') =>
    !abilities || abilities.resourceOperations?.includes(operation) === true;
  return (!create || can('create')) && (!rename || can('rename'));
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
