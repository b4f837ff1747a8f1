// Answers requests for hovers, inlay hints, folding ranges and symbols.
import {
  SymbolKind,
  type DocumentSymbol,
  type InlayHintParams,
  type ServerCapabilities,
  type SymbolInformation,
  type WorkspaceSymbolParams,
} from 'vscode-languageserver/node';
import {
  folds,
  hoverAt,
  inlayHints,
  outline,
  workspaceSymbols,
  type OutlineItem,
  type OutlineKind,
} from '../features';
import { markupFor } from './markup';
import { atPosition, guarded, inDocument, type ServerContext } from './requests';

const kinds: Record<OutlineKind, SymbolKind> = {
  section: SymbolKind.Namespace,
  release: SymbolKind.Module,
  template: SymbolKind.Class,
  environment: SymbolKind.Enum,
  repository: SymbolKind.Package,
  file: SymbolKind.File,
  define: SymbolKind.Function,
  key: SymbolKind.Property,
};

export function serveHoverAndOutline(server: ServerContext): ServerCapabilities {
  const { connection, capabilities } = server;
  const { hover, foldingRange, documentSymbol } = capabilities.textDocument ?? {};
  const hoverText = markupFor(hover?.contentFormat);
  connection.onHover(
    atPosition(server, (document, offset, convert) => {
      const found = hoverAt(document, offset);
      return found && { contents: hoverText(found.markdown), range: convert.range(found.span) };
    }),
  );
  connection.languages.inlayHint.on(
    inDocument(server, (document, { range }: InlayHintParams, convert) => {
      const lines = convert.snapshot.lines(document.file);
      return inlayHints(document, convert.span(document.file, range)).map(({ offset, label }) => ({
        position: lines.positionAt(offset),
        label,
        paddingLeft: true,
      }));
    }),
  );
  connection.onFoldingRanges(
    inDocument(server, (document) => folds(document).slice(0, foldingRange?.rangeLimit)),
  );
  connection.onDocumentSymbol(
    inDocument(server, (document, _, convert): DocumentSymbol[] | SymbolInformation[] => {
      const toSymbol = (item: OutlineItem): DocumentSymbol => ({
        name: item.name,
        detail: item.detail,
        kind: kinds[item.kind],
        range: convert.rangeIn(document, item.range),
        selectionRange: convert.rangeIn(document, item.nameRange),
        children: item.children.map(toSymbol),
      });
      const flattened = (item: OutlineItem, containerName?: string): SymbolInformation[] => [
        {
          name: item.name,
          kind: kinds[item.kind],
          containerName,
          location: convert.location({ ...item.range, file: document.file }),
        },
        ...item.children.flatMap((child) => flattened(child, item.name)),
      ];
      return documentSymbol?.hierarchicalDocumentSymbolSupport
        ? outline(document).map(toSymbol)
        : outline(document).flatMap((item) => flattened(item));
    }),
  );
  connection.onWorkspaceSymbol(async (params, token) => {
    // Right after the start, the search for entry files may not have ended.
    await server.service.searched();
    return guarded(server, ({ query }: WorkspaceSymbolParams, convert): SymbolInformation[] =>
      workspaceSymbols(convert.snapshot, query).map(({ name, kind, container, span }) => ({
        name,
        kind: kinds[kind],
        containerName: container,
        location: convert.location(span),
      })),
    )(params, token);
  });
  return {
    hoverProvider: true,
    inlayHintProvider: true,
    foldingRangeProvider: true,
    documentSymbolProvider: documentSymbol?.labelSupport ? { label: 'Helmfile' } : true,
    workspaceSymbolProvider: true,
  };
}
