// Drives the built server as an editor does, and applies its edits to the texts of a workspace.
import { join } from 'node:path';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { useWorkspaces } from '../features/fixture';

export const chart = { 'chart/Chart.yaml': 'apiVersion: v2\nname: chart\nversion: 1.0.0\n' };

/** As `useWorkspaces`. Each edit is given as the files that it changes, with null for one that is gone. */
export function useEditing(options: Parameters<typeof useWorkspaces>[0] = {}) {
  const open = useWorkspaces(options);
  return async (marked: Record<string, string>) => {
    const workspace = await open(marked);
    const { client, file, folder, nameOf } = workspace;
    const texts = Object.fromEntries(
      Object.entries(marked).map(([name, text]) => [name, text.replace('$0', '')]),
    );

    function changed(edit): Record<string, string | null> {
      const result = {};
      const steps =
        edit?.documentChanges ??
        Object.entries(edit?.changes ?? {}).map(([uri, edits]) => ({
          textDocument: { uri },
          edits,
        }));
      const textOf = (uri) => result[nameOf(uri)] ?? texts[nameOf(uri)];
      for (const { kind, uri, oldUri, newUri, textDocument, edits } of steps) {
        if (kind === 'create') result[nameOf(uri)] = '';
        else if (kind === 'rename')
          Object.assign(result, { [nameOf(newUri)]: textOf(oldUri), [nameOf(oldUri)]: null });
        else {
          const document = TextDocument.create('', '', 0, textOf(textDocument.uri));
          result[nameOf(textDocument.uri)] = TextDocument.applyEdits(document, edits);
        }
      }
      return result;
    }

    async function actions() {
      await client.diagnostics(file);
      const offset = Object.values(marked)
        .find((text) => text.includes('$0'))
        .indexOf('$0');
      const position = client.document(file).positionAt(offset);
      const range = { start: position, end: position };
      const found = await workspace.ask('codeAction', { range, context: { diagnostics: [] } });
      return found.map((action) => ({ ...action, files: changed(action.edit) }));
    }

    return {
      ...workspace,
      texts,
      actions,
      /** The fixes at the cursor, without the silencing comment. */
      fixes: async () => (await actions()).filter(({ title }) => !title.startsWith('Ignore ')),
      rename: async (newName: string) => changed(await workspace.ask('rename', { newName })),
      async move(moves: Record<string, string>) {
        const uri = (name: string) => client.uri(join(folder, name));
        const files = Object.entries(moves).map(([a, b]) => ({ oldUri: uri(a), newUri: uri(b) }));
        return changed(await client.request('workspace/willRenameFiles', { files }));
      },
      /** By label, what each suggestion writes. */
      completions: async () =>
        Object.fromEntries(
          (await workspace.ask('completion')).map(({ label, textEdit }) => [
            label,
            textEdit.newText,
          ]),
        ),
    };
  };
}
