import {
  CompletionItemKind,
  InsertTextFormat,
  MarkupKind,
  type CompletionItem,
  type ServerCapabilities,
} from 'vscode-languageserver/node';
import { signatureAt, suggestionsAt, type Suggestion, type SuggestionKind } from '../features';
import { atPosition } from './requests';
import type { Session } from './session';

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

/** VS Code's own command. Other editors would send it back to us. */
const suggestAgain = { title: 'Suggest', command: 'editor.action.triggerSuggest' };

export function serveCompletion(session: Session): ServerCapabilities {
  const { connection, capabilities } = session;
  const knowsSnippets = capabilities.textDocument?.completion?.completionItem?.snippetSupport;
  const toItem = (suggestion: Suggestion, rank: number) => ({
    label: suggestion.label,
    kind: kinds[suggestion.kind],
    detail: suggestion.detail,
    documentation: suggestion.documentation
      ? { kind: MarkupKind.Markdown, value: suggestion.documentation }
      : undefined,
    sortText: String(rank).padStart(5, '0'),
    command: suggestion.continues && session.isOurExtension ? suggestAgain : undefined,
  });

  connection.onCompletion(
    atPosition(session, (document, offset, convert) =>
      suggestionsAt(document, offset).map((suggestion, rank): CompletionItem => {
        const { label, range, text = label } = suggestion;
        const snippet = knowsSnippets ? suggestion.snippet : undefined;
        return {
          ...toItem(suggestion, rank),
          insertTextFormat: snippet ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
          textEdit: { range: convert.rangeIn(document, range), newText: snippet ?? text },
        };
      }),
    ),
  );
  connection.onSignatureHelp(
    atPosition(session, (document, offset) => {
      const found = signatureAt(document, offset);
      if (!found) return undefined;
      const signature = {
        label: found.label,
        documentation: { kind: MarkupKind.Markdown, value: found.description },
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
