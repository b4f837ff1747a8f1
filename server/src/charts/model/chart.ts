// A chart as Helm loads it, and the two ways in which work on one can end early.
import { cached } from '../../../../common/src/collections';
import type { FileProblem, Files } from '../../state';
import type { KeyPath } from '../../state/schema';
import { fromBytes, type Value, type ValueMap } from '../../template';
import type { Span } from '../../text/spans';

export interface ChartFiles extends Files {
  /** A file that is larger than `limit` bytes is not read. */
  bytes(path: string, limit: number): Buffer | FileProblem;
}

/** It is never changed, so that releases can share it. */
export interface Chart {
  /** The version of Helm that it was loaded for. */
  readonly helmVersion: string;
  readonly metadata: Metadata;
  readonly values: ValueMap;
  readonly schema?: ChartFile;
  /** All of its files, but those of its subcharts. */
  readonly sources: readonly ChartFile[];
  readonly templates: readonly ChartFile[];
  /** What templates see as `.Files`. */
  readonly files: readonly ChartFile[];
  /** The charts in its `charts/` folder. */
  readonly subcharts: readonly Chart[];
}

export interface ChartFile {
  /** Its path within its chart, such as `templates/service.yaml`. */
  readonly name: string;
  /** Where it lies. The path of a file in an archive goes on from that of the archive. */
  readonly path: string;
  readonly bytes: Buffer;
}

const texts = new WeakMap<ChartFile, string>();

export function textOfFile(file: ChartFile): string {
  return cached(texts, file, () => fromBytes(file.bytes));
}

export interface Metadata {
  readonly name: string;
  readonly version: string;
  readonly kubeVersion: string;
  readonly isLibrary: boolean;
  /** Undefined where the key is absent, which Helm treats otherwise than an empty list. */
  readonly dependencies?: readonly Dependency[];
  /** All of Chart.yaml, with each scalar as text. */
  readonly written: ValueMap;
}

export interface Dependency {
  readonly name: string;
  readonly version: string;
  readonly repository: string;
  readonly alias: string;
  readonly condition: string;
  readonly tags: readonly string[];
  readonly importValues: readonly Value[];
}

/** Helm would fail. The message is a sentence. */
export class ChartError extends Error {
  constructor(
    message: string,
    /** What is at fault, if that is one of the user's values: its path, or its place. */
    readonly culprit: Culprit = {},
  ) {
    super(message);
  }
}

/** `helm dependency build` would fail. A run with `skipDeps` may not. */
export class UnbuiltDependency extends ChartError {}

export interface Culprit {
  readonly path?: KeyPath | undefined;
  readonly span?: Span | undefined;
}

/** What Helm would do cannot be told. The message is a clause that can follow "since". */
export class UnknownChart extends Error {}

/** The sizes are Helm's own limits, in bytes. They count a chart with all its subcharts, unpacked. */
export const chartLimits = {
  size: 100 * 1024 * 1024,
  fileSize: 5 * 1024 * 1024,
  files: 20_000,
  nesting: 20,
} as const;

/** Counts what has been read of one chart against the limits. */
export class Allowance {
  /** How many bytes may still be read. */
  bytes: number = chartLimits.size;
  private files: number = chartLimits.files;

  take(name: string, size: number): void {
    if (size > chartLimits.fileSize) throw tooLarge(`its file ${name}`, chartLimits.fileSize);
    if ((this.bytes -= size) < 0) throw tooLarge('it', chartLimits.size);
    if (--this.files < 0) throw new UnknownChart(`it has more than ${chartLimits.files} files`);
  }
}

export function tooLarge(what: string, limit: number): UnknownChart {
  return new UnknownChart(`${what} is larger than ${limit / 1024 / 1024} MiB`);
}

/** Work that can be paused at each `yield`, so that a long piece of it keeps no request waiting. */
export type Work<Result> = Generator<undefined, Result, undefined>;

export function finished<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}
