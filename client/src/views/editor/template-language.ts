// Gives our language to the templates whose names do not say that they are helmfile's.
import { languages, workspace, type TextDocument } from 'vscode';
import type { Session } from '../../session/session';
import { messageOf } from '../../util/untyped';

/**
 * Other tools use these endings too, so the server is asked whether helmfile reads the file. One
 * that a setting or another extension has given a language keeps it.
 */
export function registerTemplateLanguage(session: Session): void {
  const { server, deployments, log } = session;
  // A change of language reports the document as opened again, and the user's choice must last.
  const settled = new WeakSet<TextDocument>();

  async function highlight(document: TextDocument): Promise<void> {
    const { scheme, fsPath: file } = document.uri;
    const isUnclaimed = () => document.languageId === 'plaintext' && !settled.has(document);
    if (scheme !== 'file' || !/\.(gotmpl|tpl)$/.test(file)) return;
    if (!isUnclaimed()) return void settled.add(document);
    if (deployments.entries.length === 0) return;
    try {
      const isOurs = await server.request('helmfile/isTemplate', { file });
      if (!isOurs || !isUnclaimed() || document.isClosed) return;
      settled.add(document);
      await languages.setTextDocumentLanguage(document, 'helmfile');
    } catch (error) {
      log.warn(`Could not tell whether ${file} is a template of helmfile's: ${messageOf(error)}`);
    }
  }

  session.own(
    workspace.onDidOpenTextDocument(highlight),
    // An edit of a state file can make an open file one of its values.
    deployments.onDidChange(() => workspace.textDocuments.forEach((one) => void highlight(one))),
  );
}
