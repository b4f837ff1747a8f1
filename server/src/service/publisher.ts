import { ruleLevels } from '../../../common/src/protocol';
import type { Diagnostic } from '../rules';
import type { Workspace } from '../workspace/workspace';
import type { ServiceOptions } from './service';

interface Published {
  readonly diagnostics: readonly Diagnostic[];
  /** All that the client sees of them. */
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
    private readonly onDiagnostics: ServiceOptions['onDiagnostics'],
  ) {}

  /** A client that waits for the answer to an edit gets one, even if nothing changed. */
  noteEdit(file: string): void {
    this.edited.add(file);
  }

  of(file: string): readonly Diagnostic[] {
    return this.published.get(file)?.diagnostics ?? [];
  }

  /** `isOurs` keeps edits of other YAML files from being answered. */
  publish(diagnostics: readonly Diagnostic[], isOurs: (file: string) => boolean): void {
    const byFile = new Map<string, Diagnostic[]>();
    for (const diagnostic of diagnostics.map((each) => this.whereOpen(each))) {
      const list = byFile.get(diagnostic.span.file) ?? [];
      if (list.push(diagnostic) === 1) byFile.set(diagnostic.span.file, list);
    }
    const before = this.published;
    this.published = new Map(
      [...byFile].map(([file, all]) => {
        const list = gravest(all);
        return [file, { diagnostics: list, appearance: this.look(list) }];
      }),
    );
    for (const file of new Set([...this.edited, ...byFile.keys(), ...before.keys()])) {
      const isAwaited = this.edited.has(file) && isOurs(file);
      if (isAwaited) this.edited.delete(file);
      if (isAwaited || before.get(file)?.appearance !== this.published.get(file)?.appearance) {
        this.onDiagnostics(file, this.of(file), this.workspace);
      }
    }
  }

  /** Moves a diagnostic from a link to the document that the user has open. */
  private whereOpen(diagnostic: Diagnostic): Diagnostic {
    const { span } = diagnostic;
    const file = this.workspace.overlay.openedAs(span.file) ?? span.file;
    // Its fixes would edit the link, whose text in the editor may be another.
    return file === span.file
      ? diagnostic
      : { ...diagnostic, span: { ...span, file }, fixes: () => [] };
  }

  private look(diagnostics: readonly Diagnostic[]): string {
    return JSON.stringify(
      diagnostics.map(({ span, code, severity, message, related }) => [
        [this.workspace.place(span).range, code, severity, message],
        related.map((other) => [this.workspace.place(other.span), other.message]),
      ]),
    );
  }
}

/** Of too many, the errors are kept first. */
function gravest(diagnostics: Diagnostic[]): Diagnostic[] {
  if (diagnostics.length <= mostInFile) return diagnostics;
  const rankOf = ({ severity }: Diagnostic) => ruleLevels.indexOf(severity);
  return diagnostics.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, mostInFile);
}
