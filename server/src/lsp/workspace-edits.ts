// Converts a change to the workspace into the protocol's edit, for the clients that can apply it.
import {
  CreateFile,
  RenameFile,
  TextDocumentEdit,
  TextEdit,
  type ClientCapabilities,
  type WorkspaceEdit,
} from 'vscode-languageserver/node';
import type { Change } from '../features';
import type { Converter } from './convert';

/** Whether the client can create and rename files, as far as the change needs that. */
export function canApply({ workspace }: ClientCapabilities, { creations, moves }: Change): boolean {
  const abilities = workspace?.workspaceEdit;
  const can = (operation: 'create' | 'rename') =>
    !!abilities?.documentChanges && !!abilities.resourceOperations?.includes(operation);
  return (!creations?.length || can('create')) && (!moves?.length || can('rename'));
}

export function toWorkspaceEdit(
  { edits, creations = [], moves = [] }: Change,
  convert: Converter,
): WorkspaceEdit {
  const { uris } = convert;
  const changes = convert.edits(edits);
  if (creations.length + moves.length === 0) return { changes };
  const edit = (uri: string, textEdits: TextEdit[]) =>
    TextDocumentEdit.create({ uri, version: null }, textEdits);
  const documentChanges: WorkspaceEdit['documentChanges'] = Object.entries(changes).map(
    ([uri, textEdits]) => edit(uri, textEdits),
  );
  for (const { file, text } of creations) {
    const uri = uris.fromFile(file);
    documentChanges.push(CreateFile.create(uri));
    if (text) documentChanges.push(edit(uri, [TextEdit.insert({ line: 0, character: 0 }, text)]));
  }
  for (const { from, to } of moves)
    documentChanges.push(RenameFile.create(uris.fromFile(from), uris.fromFile(to)));
  return { documentChanges };
}
