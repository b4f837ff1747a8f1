// Shows text in the editor: read-only documents that exist only in memory, and places in real
// files.
import {
  Disposable,
  EventEmitter,
  languages,
  Range,
  Uri,
  window,
  workspace,
  type TextDocument,
  type TextDocumentShowOptions,
  type TextEditor,
} from 'vscode';
import type { Place } from '../../../common/src/protocol';

export const documentScheme = 'helmfile-workspace';

/** A document's text is never written to disk, and is forgotten when its tab closes. */
export class VirtualDocuments implements Disposable {
  private readonly texts = new Map<string, string>();
  private readonly changed = new EventEmitter<Uri>();
  private readonly subscriptions = Disposable.from(
    this.changed,
    workspace.registerTextDocumentContentProvider(documentScheme, {
      onDidChange: this.changed.event,
      provideTextDocumentContent: (uri) => this.texts.get(uri.toString()) ?? expired,
    }),
    workspace.onDidCloseTextDocument((document) => this.forget(document)),
  );

  /**
   * Creates or replaces a document. The last segment of `path` is the tab's title, and its
   * extension picks the language: `['dev', 'web', 'web values.yaml']`. The two sides of a
   * comparison share a path and differ in `version`, or the editor would call it a rename.
   */
  set(path: string[], text: string, version = ''): Uri {
    const segments = path.map((segment) => segment.replaceAll('/', '\u2215'));
    const uri = Uri.from({
      scheme: documentScheme,
      path: `/${segments.join('/')}`,
      query: version,
    });
    const earlier = this.texts.get(uri.toString());
    this.texts.set(uri.toString(), text);
    if (earlier !== text) this.changed.fire(uri);
    return uri;
  }

  async show(
    path: string[],
    text: string,
    options: TextDocumentShowOptions & { language?: string } = {},
  ): Promise<TextEditor> {
    let document = await workspace.openTextDocument(this.set(path, text));
    if (options.language && document.languageId !== options.language) {
      document = await languages.setTextDocumentLanguage(document, options.language);
    }
    return window.showTextDocument(document, options);
  }

  /** False once the editor has closed the document, and its text is forgotten. */
  has(uri: Uri): boolean {
    return this.texts.has(uri.toString());
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private forget({ uri }: TextDocument): void {
    if (uri.scheme !== documentScheme) return;
    // A change of language also reports a close, and opens the document again at once.
    setTimeout(() => {
      const open = workspace.textDocuments.some((other) => other.uri.toString() === uri.toString());
      if (!open) this.texts.delete(uri.toString());
    });
  }
}

const expired = '# This document was kept in memory only. Run its command again to see it.\n';

export function rangeOf({ start, end }: Place['range']): Range {
  return new Range(start.line, start.character, end.line, end.character);
}

/** Puts the cursor at the start of the place. Selecting it would let a stray key replace it. */
export async function showPlace(place: Place, options?: TextDocumentShowOptions): Promise<void> {
  const { start } = rangeOf(place.range);
  const selection = new Range(start, start);
  await window.showTextDocument(Uri.file(place.file), { selection, preview: true, ...options });
}
