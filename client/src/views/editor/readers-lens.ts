// The code lens at the top of a values file, which says which releases read it in which environments.
import { CodeLens, EventEmitter, languages, Range, type TextDocument } from 'vscode';
import type { FileReader } from '../../../../common/src/changes-protocol';
import { groupBy } from '../../../../common/src/collections';
import { listed } from '../../../../common/src/wording';
import { documentSelector } from '../../session/language-server';
import type { Session } from '../../session/session';
import { isOn, onDidChangeSettings } from '../../session/settings';
import { plainLabel } from '../../ui/plain-text';
import { Batch } from '../../util/batch';

/** More lenses than this would not fit on a line. */
const mostLenses = 3;

export function registerReadersLens(session: Session): void {
  const changed = new EventEmitter<void>();
  const batch = new Batch(200, () => changed.fire(), 1000);
  async function provideCodeLenses({ uri }: TextDocument): Promise<CodeLens[]> {
    // Any YAML file is asked about, and that must not start the server in a workspace without helmfiles.
    if (!isOn('codeLens') || session.deployments.entries.length === 0) return [];
    const file = uri.fsPath;
    const readers = await session.server.request('helmfile/readersOf', { file }).catch(() => []);
    const [command, tooltip] = ['helmfileWorkspace.showReaders', 'List these releases'];
    return readersTitles(readers).map(
      (title) =>
        new CodeLens(new Range(0, 0, 0, 0), {
          title: plainLabel(title),
          tooltip,
          command,
          arguments: [file],
        }),
    );
  }
  session.own(
    changed,
    batch,
    session.deployments.onDidChange(batch.request),
    onDidChangeSettings(batch.request),
    languages.registerCodeLensProvider(documentSelector, {
      onDidChangeCodeLenses: changed.event,
      provideCodeLenses,
    }),
  );
}

/** Environments in which the same releases read the file share a title. */
function readersTitles(readers: readonly FileReader[]): string[] {
  const distinct = (names: string[]) => [...new Set(names)];
  const namesOf = (some: readonly FileReader[]) => distinct(some.map(({ name }) => name));
  return [...groupBy(readers, ({ asStateValues }) => asStateValues)].flatMap(([asState, own]) => {
    const byEnvironment = groupBy(own, ({ environment }) => environment).values();
    const groups = [...groupBy(byEnvironment, (some) => JSON.stringify(namesOf(some))).values()];
    return (groups.length > mostLenses ? [own] : groups.map((group) => group.flat())).map(
      (some) => {
        const environments = distinct(some.map(({ environment }) => environment));
        const verb = asState ? 'State values for' : 'Read by';
        return `${verb} ${listed(namesOf(some), 4)} in ${listed(environments, 4)}`;
      },
    );
  });
}
