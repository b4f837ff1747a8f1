import { basename, dirname } from 'node:path';
import {
  Range,
  TextEditorRevealType,
  ThemeColor,
  Uri,
  ViewColumn,
  window,
  workspace,
  type TextDocument,
  type TextEditorSelectionChangeEvent,
} from 'vscode';
import type { RenderedState } from '../../../common/src/protocol';
import { Batch } from '../session/batch';
import { isSameFile } from '../session/loads';
import type { Session } from '../session/session';
import { messageOf } from '../util/untyped';
import { Refusal } from './notify';
import { rangeOf } from './places';
import { counterparts, type Link } from './rendered-links';

interface Pair {
  file: string;
  rendered: Uri;
  state: RenderedState;
  links?: Link[];
}

/** Rendered state files beside their sources. They follow edits, and each other's cursors. */
export class RenderedStates {
  private readonly pairs = new Map<string, Pair>();
  private readonly highlight = window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new ThemeColor('editor.symbolHighlightBackground'),
    outline: '1px dotted',
    outlineColor: new ThemeColor('editor.symbolHighlightBorder'),
  });

  constructor(private readonly session: Session) {
    const batch = new Batch(100, () => void this.follow());
    session.own(
      batch,
      this.highlight,
      session.deployments.onDidChange(batch.request),
      workspace.onDidChangeTextDocument(({ document }) => {
        if (this.pairs.has(document.uri.toString())) batch.request();
      }),
      window.onDidChangeTextEditorSelection((event) => this.reveal(event)),
    );
  }

  async show(file: string): Promise<void> {
    const { server, documents } = this.session;
    const state = await server.request('helmfile/renderedState', { file });
    if (!state) {
      throw new Refusal(
        `${this.session.nameOf(file)} is not a state file that the picked environment loads.`,
      );
    }
    await window.showTextDocument(Uri.file(file), { preview: false });
    const { document } = await documents.show(pathOf(file), state.text, {
      viewColumn: ViewColumn.Beside,
      preserveFocus: true,
      preview: false,
      language: 'yaml',
    });
    this.pairs.set(Uri.file(file).toString(), { file, rendered: document.uri, state });
  }

  private async follow(): Promise<void> {
    const { server, documents, log } = this.session;
    for (const [source, { file, rendered }] of this.pairs) {
      try {
        const answer = await server.request('helmfile/renderedState', { file });
        if (!documents.has(rendered)) {
          this.pairs.delete(source);
          continue;
        }
        const state = answer ?? notLoaded;
        this.pairs.set(source, { file, rendered, state });
        documents.set(pathOf(file), state.text);
      } catch (error) {
        log.warn(`Could not render ${file}: ${messageOf(error)}`);
      }
    }
  }

  private reveal({ textEditor, selections: [cursor] }: TextEditorSelectionChangeEvent): void {
    if (!cursor || textEditor !== window.activeTextEditor) return;
    const moved = textEditor.document.uri.toString();
    for (const [source, pair] of this.pairs) {
      const rendered = pair.rendered.toString();
      if (moved !== source && moved !== rendered) continue;
      const from = moved === source ? 'source' : 'rendered';
      const other = window.visibleTextEditors.find(
        ({ document }) => document.uri.toString() === (moved === source ? rendered : source),
      );
      if (!other) continue;

      pair.links ??= linksOf(pair, (from === 'source' ? textEditor : other).document);
      const offset = textEditor.document.offsetAt(cursor.active);
      const ranges = counterparts(pair.links, from, offset).map(
        ({ start, end }) =>
          new Range(other.document.positionAt(start), other.document.positionAt(end)),
      );
      textEditor.setDecorations(this.highlight, []);
      other.setDecorations(this.highlight, ranges);
      if (ranges[0]) other.revealRange(ranges[0], TextEditorRevealType.InCenterIfOutsideViewport);
    }
  }
}

function linksOf({ file, state }: Pair, source: TextDocument): Link[] {
  return state.mappings
    .filter((mapping) => isSameFile(mapping.source.file, file))
    .map((mapping) => {
      const { start, end } = rangeOf(mapping.source.range);
      return {
        rendered: mapping,
        source: { start: source.offsetAt(start), end: source.offsetAt(end) },
      };
    });
}

const pathOf = (file: string) => ['rendered', dirname(file), `${basename(file)} (rendered)`];
const notLoaded = { text: '# The picked environment does not load this file.\n', mappings: [] };
