// Answers requests for completion and signature help.
import {
  CompletionItemKind,
  InsertTextFormat,
  type CompletionItem,
  type MarkupContent,
  type MarkupKind,
  type ServerCapabilities,
} from 'vscode-languageserver/node';
import { signatureAt, suggestionsAt, type SuggestionKind } from '../features';
import { markupFor, plainText } from './markup';
import { atPosition, type ServerContext } from './requests';

const kinds: Record<SuggestionKind, CompletionItemKind> = {
  key: CompletionItemKind.Property,
  value: CompletionItemKind.EnumMember,
  release: CompletionItemKind.Module,
  template: CompletionItemKind.Class,
  repository: CompletionItemKind.Reference,
  file: CompletionItemKind.File,
  folder: CompletionItemKind.Folder,
  field: CompletionItemKind.Field,
  variable: CompletionItemKind.Variable,
  function: CompletionItemKind.Function,
  keyword: CompletionItemKind.Keyword,
  snippet: CompletionItemKind.Snippet,
};

/** These stand in for the kinds that the protocol's first version did not have. */
const firstKinds: Partial<typeof kinds> = {
  value: CompletionItemKind.Value,
  folder: CompletionItemKind.File,
};

/**
 * Opens the suggestions again. It is VS Code's own command, which other editors would send back to
 * us.
 */
const suggestAgain = { title: 'Suggest', command: 'editor.action.triggerSuggest' };

export function serveCompletion(server: ServerContext): ServerCapabilities {
  const { connection, capabilities } = server;
  const { completion, signatureHelp } = capabilities.textDocument ?? {};
  const knowsSnippets = completion?.completionItem?.snippetSupport;
  const itemText = documentationFor(completion?.completionItem?.documentationFormat);
  const signatureText = documentationFor(signatureHelp?.signatureInformation?.documentationFormat);
  // A client that lists its kinds has promised to cope with any other.
  const kindOf = (kind: SuggestionKind) =>
    completion?.completionItemKind?.valueSet ? kinds[kind] : (firstKinds[kind] ?? kinds[kind]);
  connection.onCompletion(
    atPosition(server, (document, offset, convert) =>
      suggestionsAt(document, offset).map((suggestion, rank): CompletionItem => {
        const { label, kind, detail, documentation, continues, range, text = label } = suggestion;
        const snippet = knowsSnippets ? suggestion.snippet : undefined;
        return {
          label,
          kind: kindOf(kind),
          detail,
          documentation: documentation ? itemText(documentation) : undefined,
          sortText: String(rank).padStart(5, '0'),
          command: continues && server.isOurExtension ? suggestAgain : undefined,
          insertTextFormat: snippet ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
          textEdit: { range: convert.rangeIn(document, range), newText: snippet ?? text },
        };
      }),
    ),
  );
  connection.onSignatureHelp(
    atPosition(server, (document, offset) => {
      const found = signatureAt(document, offset);
      if (!found) return undefined;
      const signature = {
        label: found.signature,
        documentation: signatureText(found.description),
        parameters: found.parameters.map((label) => ({ label })),
      };
      return {
        signatures: [signature],
        activeSignature: 0,
        activeParameter: found.activeParameter,
      };
    }),
  );
  return {
    completionProvider: { triggerCharacters: ['.', '/', '=', '$', '"'] },
    signatureHelpProvider: { triggerCharacters: [' '], retriggerCharacters: ['(', ')', '|'] },
  };
}

/** A client that declares no format may know documentation only as a string. */
function documentationFor(
  formats: MarkupKind[] | undefined,
): (markdown: string) => string | MarkupContent {
  return formats ? markupFor(formats) : plainText;
}
