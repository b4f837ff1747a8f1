// Shows a rendered state file beside its source, and links the cursors of the two.
import { basename, dirname } from 'node:path';
import { Range, Uri, ViewColumn, window, workspace, type TextDocument } from 'vscode';
import type { Session } from '../../session/session';
import { Refusal } from '../../ui/notifications';
import { Batch } from '../../util/batch';
import { messageOf } from '../../util/untyped';
import { createLinkHighlight, showLinked } from './linked-lines';
import { SourceLinks, type Side } from './source-links';

interface RenderedPair {
  readonly file: string;
  readonly uris: Record<Side, Uri>;
  /** The side that last had the cursor. */
  leader: Side;
  /** Unset while the source is closed, and from an edit until its rendering has come. */
  links?: SourceLinks | undefined;
}

const sides = ['source', 'rendered'] as const;

/** The open rendered files. Each follows the edits of its source. */
export class RenderedStates {
  private readonly pairs = new Map<string, RenderedPair>();
  private readonly highlight = createLinkHighlight();
  private readonly batch = new Batch(100, () => void this.follow());

  constructor(private readonly session: Session) {
    session.own(
      this.batch,
      this.highlight,
      session.deployments.onDidChange(this.batch.request),
      workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0) this.changed(document);
      }),
      window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (textEditor !== window.activeTextEditor) return;
        for (const { pair, side } of this.pairsWith(textEditor.document)) {
          pair.leader = side;
          if (pair.links) this.link(pair);
          else this.batch.request();
        }
      }),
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
    const source = Uri.file(file);
    await window.showTextDocument(source, { preview: false });
    const { document } = await documents.show(pathOf(file), state.text, {
      viewColumn: ViewColumn.Beside,
      preserveFocus: true,
      preview: false,
      language: 'yaml',
    });
    const uris = { source, rendered: document.uri };
    this.pairs.set(source.toString(), { file, uris, leader: 'source' });
    await this.follow();
  }

  private changed(document: TextDocument): void {
    for (const { pair, side } of this.pairsWith(document)) {
      // New text has moved the highlight along with whatever it replaced.
      if (side === 'rendered') this.link(pair);
      else {
        pair.links = undefined;
        this.batch.request();
      }
    }
  }

  private async follow(): Promise<void> {
    const { server, documents, log } = this.session;
    for (const [key, pair] of this.pairs) {
      const { file, uris } = pair;
      try {
        const source = workspace.textDocuments.find((document) => shows(document, uris.source));
        const version = source?.version;
        const state = (await server.request('helmfile/renderedState', { file })) ?? notLoaded;
        if (!documents.has(uris.rendered)) {
          this.pairs.delete(key);
          continue;
        }
        // After another keystroke the mappings fit no text, and the next answer is on its way.
        const fits = source && source.version === version;
        pair.links = fits ? new SourceLinks(file, source.getText(), state) : undefined;
        documents.set(pathOf(file), state.text);
        this.link(pair);
      } catch (error) {
        log.warn(`Could not render ${file}: ${messageOf(error)}`);
      }
    }
  }

  /** It scrolls only while the cursor is in the pair, since the user may be reading otherwise. */
  private link({ uris, leader, links }: RenderedPair): void {
    const editors = [window.activeTextEditor ?? [], window.visibleTextEditors].flat();
    const editorOf = (side: Side) => editors.find(({ document }) => shows(document, uris[side]));
    const [own, other] = [editorOf(leader), editorOf(leader === 'source' ? 'rendered' : 'source')];
    if (!other) return;
    if (!own) return other.setDecorations(this.highlight, []);
    if (!links) return;
    const ranges = links
      .linesFor(leader, own.selection.active)
      .map(([first, last]) => new Range(first, 0, last, 0));
    own.setDecorations(this.highlight, []);
    if (own === window.activeTextEditor) showLinked(other, this.highlight, ranges);
    else other.setDecorations(this.highlight, ranges);
  }

  private pairsWith(document: TextDocument): { pair: RenderedPair; side: Side }[] {
    return [...this.pairs.values()].flatMap((pair) =>
      sides.filter((side) => shows(document, pair.uris[side])).map((side) => ({ pair, side })),
    );
  }
}

const shows = (document: TextDocument, uri: Uri) => document.uri.toString() === uri.toString();
const pathOf = (file: string) => ['rendered', dirname(file), `${basename(file)} (rendered)`];
const notLoaded = { text: '# The picked environment does not load this file.\n', mappings: [] };
