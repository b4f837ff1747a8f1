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
import { markdown } from './convert';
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
  const { connection } = server;
  connection.onHover(
    atPosition(server, (document, offset, convert) => {
      const hover = hoverAt(document, offset);
      return hover && { contents: markdown(hover.markdown), range: convert.range(hover.span) };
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
  connection.onFoldingRanges(inDocument(server, folds));
  connection.onDocumentSymbol(
    inDocument(server, (document, _, convert) => {
      const toSymbol = (item: OutlineItem): DocumentSymbol => ({
        name: item.name,
        detail: item.detail,
        kind: kinds[item.kind],
        range: convert.rangeIn(document, item.range),
        selectionRange: convert.rangeIn(document, item.nameRange),
        children: item.children.map(toSymbol),
      });
      return outline(document).map(toSymbol);
    }),
  );
  connection.onWorkspaceSymbol(async (params, token) => {
    // Right after the start, the search for entry files may not have ended.
    await server.service.entries();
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
    documentSymbolProvider: { label: 'Helmfile' },
    workspaceSymbolProvider: true,
  };
}
