// Shows a rendered state file beside its source, and links the cursors of the two.
import { basename, dirname } from 'node:path';
import {
  Range,
  Uri,
  ViewColumn,
  window,
  workspace,
  type TextDocument,
  type TextEditorSelectionChangeEvent,
} from 'vscode';
import type { RenderedState } from '../../../../common/src/protocol';
import { isSameFile } from '../../session/deployments';
import type { Session } from '../../session/session';
import { rangeOf } from '../../ui/documents';
import { Refusal } from '../../ui/notifications';
import { Batch } from '../../util/batch';
import { messageOf } from '../../util/untyped';
import { createLinkHighlight, showLinked } from './linked-lines';

interface RenderedPair {
  file: string;
  rendered: Uri;
  state: RenderedState;
  links?: SourceLink[];
}

/** The open rendered files. Each follows the edits of its source. */
export class RenderedStates {
  private readonly pairs = new Map<string, RenderedPair>();
  private readonly highlight = createLinkHighlight();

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
      showLinked(other, this.highlight, ranges);
    }
  }
}

function linksOf({ file, state }: RenderedPair, source: TextDocument): SourceLink[] {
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

/** Offsets into one text. `end` is exclusive. */
interface OffsetRange {
  start: number;
  end: number;
}

/** A stretch of rendered text, and the stretch of the source that made it. */
type SourceLink = Record<Side, OffsetRange>;
type Side = 'source' | 'rendered';

/** What matches the cursor on the other side. A loop gives several, an untaken branch none. */
export function counterparts(links: SourceLink[], from: Side, offset: number): OffsetRange[] {
  const to = from === 'source' ? 'rendered' : 'source';
  const inside = links.filter(({ [from]: at }) => at.start <= offset && offset < at.end);
  const around = inside.length > 0 ? inside : links.filter((link) => link[from].end === offset);
  const tightest = around.reduce((least, link) => Math.min(least, size(link[from])), Infinity);
  return around
    .filter((link) => size(link[from]) === tightest)
    .map((link) => {
      if (size(link[from]) !== size(link[to])) return link[to];
      // Literal text is copied as it is, so the very character can be told.
      const start = link[to].start + offset - link[from].start;
      return { start, end: start };
    });
}

const size = ({ start, end }: OffsetRange) => end - start;
