import {
  LSPErrorCodes,
  MessageType,
  ResponseError,
  ShowMessageNotification,
  type ReferenceParams,
  type RenameParams,
  type ServerCapabilities,
} from 'vscode-languageserver/node';
import { definitionAt, links, referencesAt, rename, renameTarget, type Refusal } from '../features';
import { atPosition, inDocument } from './requests';
import type { Session } from './session';

export function serveNavigation(session: Session): ServerCapabilities {
  const { connection, capabilities } = session;
  connection.onDefinition(
    atPosition(session, (document, offset, convert) => {
      const found = definitionAt(document, offset);
      const locations = found?.targets.map((target) => convert.location(target));
      if (!found || !capabilities.textDocument?.definition?.linkSupport) return locations;
      return locations?.map(({ uri, range }) => ({
        originSelectionRange: convert.range(found.from),
        targetUri: uri,
        targetRange: range,
        targetSelectionRange: range,
      }));
    }),
  );
  connection.onReferences(
    atPosition(session, (document, offset, convert, { context }: ReferenceParams) => {
      const found = referencesAt(document, offset);
      const declarations = (context?.includeDeclaration && found?.declarations) || [];
      return found && [...declarations, ...found.uses].map((span) => convert.location(span));
    }),
  );
  connection.onDocumentLinks(
    inDocument(session, (document, _, convert) =>
      links(document).map(({ span, file }) => ({
        range: convert.range(span),
        target: convert.uris.fromFile(file),
      })),
    ),
  );
  connection.onPrepareRename(
    atPosition(session, (document, offset, convert) => {
      const span = unlessRefused(renameTarget(document, offset));
      return span && convert.range(span);
    }),
  );
  connection.onRenameRequest(
    atPosition(session, (document, offset, convert, { newName }: RenameParams) => {
      const renaming = unlessRefused(rename(document, offset, newName));
      for (const message of renaming?.warnings ?? []) {
        void connection.sendNotification(ShowMessageNotification.type, {
          type: MessageType.Warning,
          message: withoutLinks(message),
        });
      }
      return renaming && { changes: convert.edits(renaming.edits) };
    }),
  );
  const canPrepare = capabilities.textDocument?.rename?.prepareSupport;
  return {
    definitionProvider: true,
    referencesProvider: true,
    documentLinkProvider: {},
    renameProvider: canPrepare ? { prepareProvider: true } : true,
  };
}

function unlessRefused<T extends object>(result: T | Refusal | undefined): T | undefined {
  if (!result || !('refusal' in result)) return result;
  throw new ResponseError(LSPErrorCodes.RequestFailed, withoutLinks(result.refusal));
}

/** VS Code turns `[text](command:…)` in a notification into a link, and these quote the user's names. */
function withoutLinks(message: string): string {
  return message.replaceAll('](', '] (');
}
