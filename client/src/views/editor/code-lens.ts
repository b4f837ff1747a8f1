// The code lenses above each release in a state file: its live status, Sync and Destroy.
import {
  CodeLens,
  EventEmitter,
  languages,
  Range,
  window,
  type CodeLensProvider,
  type Command,
  type TextDocument,
} from 'vscode';
import { groupBy } from '../../../../common/src/collections';
import type { Deployment, Release } from '../../../../common/src/protocol';
import { isSameFile } from '../../session/deployments';
import { documentSelector } from '../../session/language-server';
import { StatusSubscription } from '../../session/live-rows';
import type { Session } from '../../session/session';
import { isOn, onDidChangeSettings } from '../../session/settings';
import { plainLabel } from '../../ui/plain-text';
import type { ReleaseChoice } from '../../ui/tree/nodes';
import { Batch } from '../../util/batch';
import { needsRecovery, statusTitle } from '../release-status';

export function registerCodeLens(session: Session): void {
  session.own(languages.registerCodeLensProvider(documentSelector, new ReleaseLenses(session)));
}

class ReleaseLenses implements CodeLensProvider {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changed.event;
  private readonly statusSubscription: StatusSubscription;
  private announced = '';
  private loads = new WeakMap<TextDocument, { version: number; of: Promise<Deployment[]> }>();

  constructor(private readonly session: Session) {
    this.statusSubscription = new StatusSubscription(session.live);
    const batch = new Batch(50, () => this.update(), 500);
    session.own(
      batch,
      this.statusSubscription,
      session.deployments.onDidChange(() => {
        this.loads = new WeakMap();
        this.announced = '';
      }),
      session.live.onDidChange(batch.request),
      window.onDidChangeVisibleTextEditors(batch.request),
      onDidChangeSettings(batch.request),
    );
  }

  async provideCodeLenses(document: TextDocument): Promise<CodeLens[]> {
    if (!isOn('codeLens')) return [];
    const deployments = await this.loadsOf(document);
    return deployments.flatMap((deployment) => {
      const prefix = deployments.length > 1 ? `${this.session.nameOf(deployment.entry)}: ` : '';
      // A loop, or a file that is included twice, declares several releases on one line.
      const byLine = groupBy(
        declaredIn(deployment, document),
        (r) => r.declaration.range.start.line,
      );
      return [...byLine].flatMap(([line, releases]) =>
        this.commandsFor(deployment, releases, prefix).map(
          (command) => new CodeLens(new Range(line, 0, line, 0), command),
        ),
      );
    });
  }

  /**
   * Loads from the text as it is now. With an older load, Destroy could stand above another
   * release.
   */
  private loadsOf(document: TextDocument): Promise<Deployment[]> {
    const known = this.loads.get(document);
    if (known?.version === document.version) return known.of;
    const { deployments } = this.session;
    const readers = deployments.entries.filter(({ shown }) => declaredIn(shown, document)[0]);
    const of = Promise.all(readers.map(({ summary }) => deployments.load(summary.file))).catch(
      () => [],
    );
    this.loads.set(document, { version: document.version, of });
    return of;
  }

  private commandsFor(deployment: Deployment, releases: Release[], prefix: string): Command[] {
    const { live, connection } = this.session;
    if (!connection.possible) return [];
    const { entry, environment } = deployment;
    const lens = (title: string, name: string, chosen: Release[]): Command[] => {
      const keys = chosen.map(({ key }) => key);
      const choice: ReleaseChoice = { kind: 'choice', entry, environment, keys };
      const tooltip = `${chosen.map(({ name }) => name).join(', ')} in ${environment}`;
      const command = `helmfileWorkspace.${name}`;
      return keys[0] ? [{ title: plainLabel(title), tooltip, command, arguments: [choice] }] : [];
    };
    const rows = releases.map((release) => live.rowOf(deployment, release));
    const stuck = rows.filter((row) => needsRecovery(row.status, live.notesOf(row)));
    const enabled = releases.filter((release) => release.enabled);
    const count = releases.length > 1 ? ` ${enabled.length}` : '';
    const status = statusTitle(rows, (row) => live.notesOf(row));
    return [
      ...(connection.connected
        ? lens(`${prefix}${environment}: ${status}`, 'revealRelease', releases)
        : lens(`${prefix}${environment}: connect for status`, 'connect', releases)),
      ...lens(`Sync${count}`, 'sync', enabled),
      ...lens(`Destroy${count}`, 'destroy', enabled),
      ...lens(
        'Recover',
        'recover',
        stuck.map(({ release }) => release),
      ),
    ];
  }

  private update(): void {
    const { deployments, live, connection } = this.session;
    const documents = isOn('codeLens') ? window.visibleTextEditors.map((e) => e.document) : [];
    const rows = deployments.entries.flatMap(({ shown }) =>
      documents
        .flatMap((document) => declaredIn(shown, document))
        .map((release) => live.rowOf(shown, release)),
    );
    this.statusSubscription.set(rows.map(({ target }) => target));
    // Each event puts the editor's redraw off again, so only a real change is announced.
    const said = rows.map((row) => statusTitle([row], (one) => live.notesOf(one)));
    const state = JSON.stringify([
      isOn('codeLens'),
      connection.possible,
      connection.connected,
      said,
    ]);
    if (state !== this.announced) this.changed.fire();
    this.announced = state;
  }
}

function declaredIn({ releases }: Deployment, { uri }: TextDocument): Release[] {
  return releases.filter(({ declaration }) => isSameFile(declaration.file, uri.fsPath));
}
