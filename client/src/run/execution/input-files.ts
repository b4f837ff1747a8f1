// Notices when a file that a plan read changes during its run, and tells which releases that affects.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { mostFilesInChart, notPartOfChart } from '../../../../common/src/chart-files';
import type { Deployment } from '../../../../common/src/protocol';
import { includeChains } from '../../../../common/src/reach';
import type { Change } from '../../plan/model/plan';

/** By each of the deployment's `inputs`, and then by file, since an input may be a chart's folder. */
export type InputDigests = Map<string, Map<string, { stamp: string; digest: string }>>;

/** A larger file is told by its size and times alone. */
const largestRead = 1024 * 1024;

export function digestInputs({ inputs }: Deployment): InputDigests {
  const entriesOf = (input: string) =>
    [...filesAt(input)].map(
      ([file, stats]) => [file, { stamp: stampOf(stats), digest: digestOf(file, stats) }] as const,
    );
  return new Map(inputs.map((input) => [input, new Map(entriesOf(input))]));
}

export class InputFiles {
  /** The inputs that no state or release names, such as what `readFile` read. They may affect any release. */
  private readonly shared: string[];
  private readonly chains;
  /** The times at which a hook may have been running, in milliseconds since 1970. */
  private readonly hookTimes: { from: number; to: number }[] = [];
  private runningHooks = 0;
  private lastHandover = Date.now();

  constructor(
    deployment: Deployment,
    private readonly digests: InputDigests,
  ) {
    const named = new Set(
      [...deployment.states, ...deployment.releases].flatMap(({ inputs = [] }) => inputs),
    );
    this.shared = deployment.inputs.filter((input) => !named.has(input));
    this.chains = includeChains(deployment);
  }

  /**
   * Notes that helmfile is about to go on, after its start or a call of Helm. We hear of a hook only
   * some time after it began, but it cannot have begun before this.
   */
  noteHandover(): void {
    // A file's times come from a clock that can lag by one tick of the kernel.
    this.lastHandover = Date.now() - 10;
  }

  readonly hooks = {
    started: () => {
      if (this.runningHooks++ === 0) this.hookTimes.push({ from: this.lastHandover, to: Infinity });
    },
    ended: () => {
      const last = this.hookTimes.at(-1);
      if (last && this.runningHooks > 0 && --this.runningHooks === 0) last.to = Date.now() + 1;
    },
  };

  /**
   * A file that affects this change and is no longer as the plan read it. One that changed while a
   * hook was running is taken for that hook's work.
   */
  changedFor({ subject: { release }, goal }: Change): string | undefined {
    if (!release) return undefined;
    const ofStates = this.chains.get(release.state)?.flatMap(({ inputs = [] }) => inputs) ?? [];
    // An uninstall reads neither the release's values nor its chart.
    const own = goal === 'deployed' ? (release.inputs ?? []) : [];
    for (const input of new Set([...ofStates, ...own, ...this.shared])) {
      const before = this.digests.get(input);
      if (!before) continue;
      const now = filesAt(input);
      for (const file of new Set([...before.keys(), ...now.keys()])) {
        const [known, stats] = [before.get(file), now.get(file)];
        if (
          known &&
          stats &&
          (known.stamp === stampOf(stats) || known.digest === digestOf(file, stats))
        )
          continue;
        const time = changeTimeOf(file);
        if (!this.hookTimes.some(({ from, to }) => from <= time && time <= to)) return file;
      }
    }
    return undefined;
  }
}

/** The file itself, or the files of a chart's folder. */
function filesAt(input: string): Map<string, Stats> {
  const files = new Map<string, Stats>();
  const queue = [input];
  for (const path of queue) {
    const stats = attempt(() => statSync(path));
    if (stats?.isFile()) files.set(path, stats);
    const names = stats?.isDirectory() ? attempt(() => readdirSync(path)) : undefined;
    for (const name of names ?? []) {
      if (queue.length < mostFilesInChart && !notPartOfChart.test(name))
        queue.push(join(path, name));
    }
  }
  return files;
}

function stampOf({ ctimeMs, mtimeMs, size }: Stats): string {
  return `${ctimeMs} ${mtimeMs} ${size}`;
}

function digestOf(file: string, stats: Stats): string {
  const content = stats.size <= largestRead ? attempt(() => readFileSync(file)) : undefined;
  return content ? createHash('sha256').update(content).digest('hex') : stampOf(stats);
}

/** A file that is gone has left its time in the nearest folder that is not. */
function changeTimeOf(path: string): number {
  const stats = attempt(() => statSync(path));
  return stats?.ctimeMs ?? (dirname(path) === path ? 0 : changeTimeOf(dirname(path)));
}

/** A file may vanish at any moment, or be one that we may not read. Both count as not being there. */
function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
