// Converts between the protocol's URIs and positions and our paths and offsets.
import path from 'node:path';
import type { Location, Range, TextEdit } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { cached } from '../../../common/src/collections';
import { chartScheme } from '../../../common/src/protocol';
import { isArchived, isInCachedChart } from '../features';
import { normalizePath } from '../text/paths';
import type { Span } from '../text/spans';
import type { Snapshot } from '../workspace';
import { cacheFolderOf } from '../workspace/setup';

/** Editors spell one file in several ways, such as `C:` and `c%3A`. Each gets its own spelling back. */
export class Uris {
  /** Whether the editor opens URIs of `chartScheme`, as only our extension does. */
  opensChartFiles = false;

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
  private readonly readOnly = new Map<string, boolean>();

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

  /**
   * As `location`, for a span that may lie in a chart. It is undefined where the editor could not
   * open the file.
   */
  openable(span: Span): Location | undefined {
    const { snapshot, uris } = this;
    if (!uris.opensChartFiles)
      return isArchived(snapshot, span.file) ? undefined : this.location(span);
    if (!this.isReadOnly(span.file)) return this.location(span);
    const uri = URI.file(span.file).with({ scheme: chartScheme }).toString();
    return { uri, range: this.range(span) };
  }

  /** Whether a file is in a chart's archive, or in helmfile's copy of a chart. */
  isReadOnly(file: string): boolean {
    const { snapshot } = this;
    return cached(this.readOnly, file, () => {
      const cache = cacheFolderOf({ ...process.env, ...snapshot.client.settings?.env });
      return isArchived(snapshot, file) || isInCachedChart(snapshot, file, cache);
    });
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
