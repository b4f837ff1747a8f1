// Sends out the diagnostics of each file whose diagnostics have changed.
import { groupBy } from '../../../../common/src/collections';
import type { Work } from '../../charts';
import { rankOf, type Diagnostic } from '../../rules';
import type { Workspace } from '../../workspace/workspace';

interface Published {
  readonly diagnostics: readonly Diagnostic[];
  /** All that the client sees of the diagnostics, as a text that can be compared. */
  readonly appearance: string;
}

/** VS Code shows a thousand for one file, and sending many more only keeps both sides busy. */
const mostInFile = 2000;

/** Tells the shell of the files whose diagnostics changed. */
export class Publisher {
  private published = new Map<string, Published>();
  private readonly edited = new Set<string>();

  constructor(
    private readonly workspace: Workspace,
    private readonly onDiagnostics: (file: string, diagnostics: readonly Diagnostic[]) => void,
  ) {}

  /**
   * Notes an edited file, which is published next time even if nothing changed, since a client may
   * be waiting for that.
   */
  noteEdit(file: string): void {
    this.edited.add(file);
  }

  of(file: string): readonly Diagnostic[] {
    return this.published.get(file)?.diagnostics ?? [];
  }

  /**
   * Publishes each file whose diagnostics changed. An edit is answered only if `isOurs` says that
   * the file is one of helmfile's.
   */
  *publish(diagnostics: readonly Diagnostic[], isOurs: (file: string) => boolean): Work<void> {
    const moved = diagnostics.map((each) => this.whereOpen(each));
    const byFile = groupBy(moved, ({ span }) => span.file);
    const published = new Map<string, Published>();
    for (const [file, all] of byFile) {
      const list = mostSevere(all);
      published.set(file, { diagnostics: list, appearance: this.appearanceOf(list) });
      yield;
    }
    // From here on there is no pause, so that the client has what is noted as published.
    const before = this.published;
    this.published = published;
    for (const file of new Set([...this.edited, ...byFile.keys(), ...before.keys()])) {
      const isAwaited = this.edited.has(file) && isOurs(file);
      if (isAwaited) this.edited.delete(file);
      if (isAwaited || before.get(file)?.appearance !== this.published.get(file)?.appearance) {
        this.onDiagnostics(file, this.of(file));
      }
    }
  }

  /** Moves a diagnostic from a link to the document that the user has open. */
  private whereOpen(diagnostic: Diagnostic): Diagnostic {
    const { span } = diagnostic;
    const file = this.workspace.overlay.openedAs(span.file) ?? span.file;
    // The fixes are dropped, because they would edit the link, whose text in the editor may differ.
    return file === span.file
      ? diagnostic
      : { ...diagnostic, span: { ...span, file }, fixes: () => [] };
  }

  private appearanceOf(diagnostics: readonly Diagnostic[]): string {
    return JSON.stringify(
      diagnostics.map(({ span, code, severity, message, related }) => [
        [this.workspace.place(span).range, code, severity, message],
        related.map((other) => [this.workspace.place(other.span), other.message]),
      ]),
    );
  }
}

/** Cuts a list that is too long down to `mostInFile`, and keeps the most severe diagnostics. */
function mostSevere(diagnostics: Diagnostic[]): Diagnostic[] {
  if (diagnostics.length <= mostInFile) return diagnostics;

  return diagnostics.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, mostInFile);
}
