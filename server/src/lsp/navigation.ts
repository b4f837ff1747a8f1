// Answers requests for definitions, references, links and renames.
import {
  LSPErrorCodes,
  MessageType,
  ResponseError,
  ShowMessageNotification,
  type CancellationToken,
  type ReferenceParams,
  type RenameFilesParams,
  type RenameParams,
  type ServerCapabilities,
} from 'vscode-languageserver/node';
import { listed } from '../../../common/src/wording';
import {
  definitionAt,
  fileName,
  followMoves,
  links,
  referencesAt,
  rename,
  renameTarget,
  type RenameRefusal,
} from '../features';
import { atPosition, guarded, inDocument, type ServerContext } from './requests';
import { canApply, toWorkspaceEdit } from './workspace-edits';

export function serveNavigation(server: ServerContext): ServerCapabilities {
  const { connection, capabilities } = server;
  const warn = (message: string) =>
    void connection.sendNotification(ShowMessageNotification.type, {
      type: MessageType.Warning,
      message: withoutLinks(message),
    });
  connection.onDefinition(
    atPosition(server, (document, offset, convert) => {
      const found = definitionAt(document, offset);
      const locations = found?.targets.flatMap((target) => convert.openable(target) ?? []);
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
    atPosition(server, (document, offset, convert, { context }: ReferenceParams) => {
      const found = referencesAt(document, offset);
      const declarations = (context?.includeDeclaration && found?.declarations) || [];
      return (
        found && [...declarations, ...found.uses].flatMap((span) => convert.openable(span) ?? [])
      );
    }),
  );
  connection.onDocumentLinks(
    inDocument(server, (document, _, convert) =>
      links(document).map(({ span, file }) => ({
        range: convert.range(span),
        target: convert.uris.fromFile(file),
      })),
    ),
  );
  connection.onPrepareRename(
    atPosition(server, (document, offset, convert) => {
      const span = unlessRefused(renameTarget(document, offset));
      return span && convert.range(span);
    }),
  );
  connection.onRenameRequest(
    afterSearch(
      server,
      atPosition(server, (document, offset, convert, { newName }: RenameParams) => {
        const renaming = unlessRefused(rename(document, offset, newName));
        if (renaming && !canApply(capabilities, renaming)) {
          const files = renaming.moves?.map(({ from }) => fileName(convert.snapshot, from)) ?? [];
          const message = `${listed(files, 3)} must be renamed too, which this editor cannot do for us. Make this change by hand.`;
          throw new ResponseError(LSPErrorCodes.RequestFailed, message);
        }
        renaming?.warnings.forEach(warn);
        return renaming && toWorkspaceEdit(renaming, convert);
      }),
    ),
  );
  connection.workspace.onWillRenameFiles(
    afterSearch(
      server,
      guarded(server, ({ files }: RenameFilesParams, convert) => {
        const moves = files.flatMap(({ oldUri, newUri }) => {
          const [from, to] = [convert.uris.toFile(oldUri), convert.uris.toFile(newUri)];
          return from === undefined || to === undefined ? [] : { from, to };
        });
        const { edits, warnings } = followMoves(convert.snapshot, moves);
        warnings.forEach(warn);
        return edits.length > 0 ? { changes: convert.edits(edits) } : undefined;
      }),
    ),
  );
  const canPrepare = capabilities.textDocument?.rename?.prepareSupport;
  return {
    definitionProvider: true,
    referencesProvider: true,
    documentLinkProvider: {},
    renameProvider: canPrepare ? { prepareProvider: true } : true,
  };
}

/** An edit that is worked out while entry files are still being found would miss some of them. */
function afterSearch<Params, Result>(
  { service }: ServerContext,
  answer: (params: Params, token: CancellationToken) => Result,
) {
  return async (params: Params, token: CancellationToken) => {
    await service.searched();
    return answer(params, token);
  };
}

function unlessRefused<T extends object>(result: T | RenameRefusal | undefined): T | undefined {
  if (!result || !('refusal' in result)) return result;
  throw new ResponseError(LSPErrorCodes.RequestFailed, withoutLinks(result.refusal));
}

/** VS Code turns `[text](command:…)` in a notification into a link, and these quote the user's names. */
function withoutLinks(message: string): string {
  return message.replaceAll('](', '] (');
}
