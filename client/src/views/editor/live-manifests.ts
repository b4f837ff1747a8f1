// Shows a release's objects beside its values, follows unsaved edits, and links the two cursors.
import {
  CodeLens,
  EventEmitter,
  languages,
  Range,
  ThemeColor,
  Uri,
  ViewColumn,
  window,
  workspace,
  type TextDocument,
  type TextEditor,
  type TextEditorSelectionChangeEvent,
} from 'vscode';
import type {
  Deployment,
  LiveManifests,
  Release,
  ReleaseParams,
} from '../../../../common/src/protocol';
import { shortened } from '../../../../common/src/wording';
import { LiveText } from '../../preview/live-text';
import { isSameFile } from '../../session/deployments';
import type { Session } from '../../session/session';
import { documentScheme, rangeOf, showPlace } from '../../ui/documents';
import { plainLabel } from '../../ui/plain-text';
import type { ReleaseChoice } from '../../ui/tree/nodes';
import type { Viewer } from '../../ui/viewer';
import { Batch } from '../../util/batch';
import { messageOf } from '../../util/untyped';
import { createLinkHighlight, showLinked } from './linked-lines';

/** Most problems pass with the next keystroke, so one is told only after this many quiet milliseconds. */
const patience = 700;

interface Shown {
  readonly params: ReleaseParams;
  readonly name: string;
  readonly text: LiveText;
  readonly uri: Uri;
  readonly draw: () => void;
  /** The column of the editor with its values. */
  readonly column: ViewColumn | undefined;
  kind: LiveManifests['rendering']['kind'];
  /** Runs out when a problem is due to be told. */
  timer?: ReturnType<typeof setTimeout>;
}

/** The open documents of live manifests. Only those that can be seen are kept current. */
export class LiveManifestViews {
  private readonly shown = new Map<string, Shown>();
  private readonly highlight = createLinkHighlight();
  private readonly status = window.createStatusBarItem('helmfileWorkspace.liveManifests');
  private readonly lensesChanged = new EventEmitter<void>();
  private readonly edits = new Batch(100, () => {
    // One update waits for the one before, so that an older answer never replaces a newer one.
    this.following = this.following
      .then(() => this.follow())
      .catch((error) =>
        this.session.log.warn(`Could not update the live manifests: ${messageOf(error)}`),
      );
  });
  private readonly moves = new Batch(60, () => void this.link());
  private following = Promise.resolve();
  /** Grows with each edit and each move of the cursor, which outdate the answers under way. */
  private turn = 0;
  private isEdited = false;
  /** Only a move of the cursor scrolls the other side, where the user may be reading. */
  private hasMoved = false;

  constructor(
    private readonly session: Session,
    private readonly viewer: Viewer,
  ) {
    this.status.name = 'Live Manifests';
    this.status.backgroundColor = new ThemeColor('statusBarItem.warningBackground');
    const changed = () => {
      if (this.shown.size === 0) return;
      this.turn++;
      this.isEdited = true;
      this.edits.request();
    };
    session.own(
      this.highlight,
      this.status,
      this.lensesChanged,
      this.edits,
      this.moves,
      session.deployments.onDidChange(changed),
      window.onDidChangeVisibleTextEditors(changed),
      workspace.onDidChangeTextDocument(({ document }) => {
        if (document.uri.scheme === 'file') changed();
      }),
      window.onDidChangeTextEditorSelection((event) => this.moved(event)),
      languages.registerCodeLensProvider(
        { scheme: documentScheme },
        {
          onDidChangeCodeLenses: this.lensesChanged.event,
          provideCodeLenses: (document) => this.lensesOf(document),
        },
      ),
    );
  }

  /** With `opensValues`, the release's values take the place of the active editor first. */
  async show(deployment: Deployment, release: Release, opensValues: boolean): Promise<void> {
    const { entry, environment } = deployment;
    const params = { entry, environment, release: release.key };
    const answer = await this.session.server.request('helmfile/liveManifests', params);
    const column = this.valuesColumn();
    if (opensValues)
      await showPlace(answer.source ?? release.declaration, { preview: false, viewColumn: column });

    const text = new LiveText(deployment);
    text.take(answer);
    const path = [
      'manifests',
      entry,
      release.key,
      `${release.name} manifests (${environment}).yaml`,
    ];
    const { uri, draw } = await this.viewer.openBeside(path, (revealed) => text.draw(revealed));
    const { kind } = answer.rendering;
    const shown = {
      params,
      name: release.name,
      text,
      uri,
      draw,
      kind,
      column: this.valuesColumn(),
    };
    clearTimeout(this.shown.get(uri.toString())?.timer);
    this.shown.set(uri.toString(), shown);
    this.hasMoved = false;
    this.tell();
    this.moves.request();
  }

  /** Values never take the place of live manifests, which may have the focus. */
  private valuesColumn(): ViewColumn | undefined {
    const active = window.activeTextEditor;
    return this.shown.get(active?.document.uri.toString() ?? '')?.column ?? active?.viewColumn;
  }

  private async follow(): Promise<void> {
    if (!this.isEdited) return;
    this.isEdited = false;
    for (const [key, { uri }] of this.shown)
      if (!this.session.documents.has(uri)) this.shown.delete(key);
    for (const { shown } of this.visible()) {
      const answer = await this.session.server
        .request('helmfile/liveManifests', shown.params)
        .catch((error): LiveManifests => {
          return { rendering: { kind: 'failed', reason: messageOf(error) }, secrets: [] };
        });
      const take = () => {
        shown.text.take(answer);
        shown.draw();
        this.tell();
      };
      shown.kind = answer.rendering.kind;
      clearTimeout(shown.timer);
      if (shown.kind === 'rendered') take();
      else shown.timer = setTimeout(take, patience);
    }
    this.tell();
    this.moves.request();
  }

  /** The reason stands at the top of the document, which may be scrolled out of sight. */
  private tell(): void {
    const stale = this.visible().find(({ shown: { text } }) => text.problem && text.hasObjects);
    if (stale) {
      const {
        name,
        text: { problem = '' },
      } = stale.shown;
      this.status.text = `$(warning) ${plainLabel(shortened(`Old manifests of ${name}: ${problem}`, 70))}`;
      this.status.tooltip = problem;
      this.status.show();
    } else this.status.hide();
    this.lensesChanged.fire();
  }

  private lensesOf({ uri }: TextDocument): CodeLens[] {
    const shown = this.shown.get(uri.toString());
    if (shown?.kind !== 'missing' || !shown.text.problem) return [];
    const command = 'helmfileWorkspace.fetchCharts';
    const fetch = { title: 'Fetch Charts', command, arguments: [choiceOf(shown.params)] };
    return [new CodeLens(new Range(0, 0, 0, 0), fetch)];
  }

  private moved({ textEditor }: TextEditorSelectionChangeEvent): void {
    if (this.shown.size === 0 || textEditor !== window.activeTextEditor) return;
    this.turn++;
    this.hasMoved = true;
    this.moves.request();
  }

  /** While an edit is still to be drawn it does nothing, since `follow` ends by asking for it. */
  private async link(): Promise<void> {
    await this.following;
    const active = window.activeTextEditor;
    if (!active || this.isEdited) return;
    const turn = ++this.turn;
    const own = this.shown.get(active.document.uri.toString());
    try {
      const linked = own ? await this.valuesBehind(own, active) : await this.linesMade(active);
      if (turn !== this.turn) return;
      for (const editor of window.visibleTextEditors) {
        const ranges = linked.get(editor) ?? [];
        if (this.hasMoved) showLinked(editor, this.highlight, ranges);
        else editor.setDecorations(this.highlight, ranges);
      }
      this.hasMoved = false;
    } catch (error) {
      this.session.log.warn(`Could not link the live manifests: ${messageOf(error)}`);
    }
  }

  private async linesMade({ document, selection }: TextEditor): Promise<Map<TextEditor, Range[]>> {
    const linked = new Map<TextEditor, Range[]>();
    const { line, character } = selection.active;
    const at = { file: document.uri.fsPath, position: { line, character } };
    for (const { editor, shown } of document.uri.scheme === 'file' ? this.visible() : []) {
      if (shown.kind !== 'rendered') continue;
      const made = await this.session.server.request('helmfile/linesMade', {
        ...shown.params,
        ...at,
      });
      linked.set(
        editor,
        shown.text.linesOf(made).map((one) => new Range(one, 0, one, 0)),
      );
    }
    return linked;
  }

  /** If none of the values can be seen, the file of the first is opened. */
  private async valuesBehind(shown: Shown, own: TextEditor): Promise<Map<TextEditor, Range[]>> {
    const { turn } = this;
    const at = shown.kind === 'rendered' && shown.text.manifestAt(own.selection.active.line);
    const params = at && { ...shown.params, ...at };
    const places = params ? await this.session.server.request('helmfile/valuesBehind', params) : [];
    const rangesIn = ({ document: { uri } }: TextEditor) =>
      places
        .filter(({ file }) => uri.scheme === 'file' && isSameFile(file, uri.fsPath))
        .map(({ range }) => rangeOf(range));
    const isSeen = window.visibleTextEditors.some((editor) => rangesIn(editor).length > 0);
    if (places[0] && !isSeen && this.hasMoved && turn === this.turn) {
      const viewColumn = shown.column === own.viewColumn ? ViewColumn.Beside : shown.column;
      await window.showTextDocument(Uri.file(places[0].file), { viewColumn, preserveFocus: true });
    }
    return new Map(window.visibleTextEditors.map((editor) => [editor, rangesIn(editor)]));
  }

  private visible(): { editor: TextEditor; shown: Shown }[] {
    return window.visibleTextEditors.flatMap((editor) => {
      const shown = this.shown.get(editor.document.uri.toString());
      return shown ? { editor, shown } : [];
    });
  }
}

function choiceOf({ entry, environment = '', release }: ReleaseParams): ReleaseChoice {
  return { kind: 'choice', entry, environment, keys: [release] };
}
