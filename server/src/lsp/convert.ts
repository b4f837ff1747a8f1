// Converts between the protocol's URIs and positions and our paths and offsets.
import path from 'node:path';
import type { Location, Range, TextEdit } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { normalizePath } from '../text/paths';
import type { Span } from '../text/spans';
import type { Snapshot } from '../workspace';

/** Editors spell one file in several ways, such as `C:` and `c%3A`. Each gets its own spelling back. */
export class Uris {
  private readonly spellings = new Map<string, string>();

  constructor(private readonly platform = path) {}

  /**
   * The path of a URI. It is undefined for anything but a file, such as an old revision in a diff.
   */
  toFile(uri: string): string | undefined {
    return /^file:/i.test(uri) ? normalizePath(URI.parse(uri).fsPath, this.platform) : undefined;
  }

  toFiles(items: readonly { uri: string }[]): string[] {
    return items.flatMap(({ uri }) => this.toFile(uri) ?? []);
  }

  fromFile(file: string): string {
    return this.spellings.get(file) ?? URI.file(file).toString();
  }

  remember(file: string, uri: string): void {
    this.spellings.set(file, uri);
  }
}

/** Conversions for the answers of one snapshot. */
export class Converter {
  constructor(
    readonly snapshot: Snapshot,
    readonly uris: Uris,
  ) {}

  range(span: Span): Range {
    return this.snapshot.place(span).range;
  }

  rangeIn({ file }: { file: string }, { start, end }: Omit<Span, 'file'>): Range {
    return this.range({ file, start, end });
  }

  location(span: Span): Location {
    return { uri: this.uris.fromFile(span.file), range: this.range(span) };
  }

  span(file: string, { start, end }: Range): Span {
    const lines = this.snapshot.lines(file);
    return { file, start: lines.offsetAt(start), end: lines.offsetAt(end) };
  }

  /** Converts edits, and groups them by the URI of their file. */
  edits(edits: readonly { span: Span; text: string }[]): Record<string, TextEdit[]> {
    const changes: Record<string, TextEdit[]> = {};
    for (const { span, text } of edits) {
      const { uri, range } = this.location(span);
      (changes[uri] ??= []).push({ range, newText: text });
    }
    return changes;
  }
}
