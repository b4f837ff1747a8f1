// The `helmfile-ls template` command, whose objects and exit codes are those of `helmfile template`.
import { cached } from '../../../common/src/collections';
import { listed } from '../../../common/src/wording';
import { ChartFinder, helmFoldersOf, newestHelm, printManifests, renderRelease } from '../charts';
import { listReleases, selectReleases, type Load, type LoadedRelease, type State } from '../state';
import { replacePlaceholders } from '../template';
import { Disk } from '../workspace/disk';
import { exitCodes, print, type TemplateFlags } from './command-io';
import { exitCodeOf, loadFor, printFaults } from './loading';

export async function template(flags: TemplateFlags): Promise<number> {
  const disk = new Disk();
  const load = await loadFor(flags, disk);
  const selectors = flags.selector ?? [];
  const listing = listReleases(load, selectors);
  let exitCode = await exitCodeOf(listing, load, flags);
  if (listing.exitCode !== exitCodes.success) return exitCode;

  const releases = releasesToRender(load, selectors);
  // helmfile orders all of a file's releases, whichever of them are selected.
  const unordered = [...new Set(releases.map(([state]) => state))]
    .flatMap(({ faults }) => faults)
    .filter(
      ({ kind, stops }) => stops === 'run' && (kind === 'undefined-need' || kind === 'need-cycle'),
    );
  if (unordered.length > 0) {
    await printFaults(unordered, load, flags);
    return exitCodes.failure;
  }

  const finder = new ChartFinder(disk, helmFoldersOf(process.env), flags.helmVersion ?? newestHelm);
  const output: string[] = [];
  for (const [state, release] of releases) {
    const say = (text: string) => console.error(`${release.id}: ${replacePlaceholders(text)}`);
    const rendering = renderRelease(finder, load, state, release, {
      kubeVersion: flags.kubeVersion,
    });
    if (rendering.kind === 'rendered') {
      const { manifests, unapplied } = rendering;
      output.push(printManifests(manifests));
      if (unapplied.length > 0) say(`Its objects are shown without its ${listed([...unapplied])}.`);
      const doubts = manifests.flatMap(({ source, unknownCondition }) =>
        unknownCondition
          ? `${source} is shown with both sides of a condition, since ${unknownCondition.reason}.`
          : [],
      );
      for (const doubt of new Set(doubts)) say(doubt);
    } else if (rendering.kind === 'unknown') {
      say(
        `Its objects are left out, since ${rendering.reason}. "helmfile template" can show them.`,
      );
      exitCode ||= exitCodes.unrendered;
    } else {
      if (rendering.kind === 'failed') say(rendering.message);
      else await printFaults(rendering.faults, load, flags);
      exitCode = exitCodes.failure;
    }
  }
  print(output.join(''));
  return exitCode;
}

/** In helmfile's order: file by file, and each release after those that it needs. */
function releasesToRender(load: Load, selectors: readonly string[]): [State, LoadedRelease][] {
  const { reached, undecided } = selectReleases(load, selectors);
  const wanted = new Set([...reached, ...undecided]);
  const depths = new Map<LoadedRelease, number>();
  const depthOf = (release: LoadedRelease): number =>
    cached(depths, release, () => {
      // This ends a cycle of needs.
      depths.set(release, 0);
      const needed = release.needs.flatMap(({ targets }) => targets);
      return needed.reduce((most, other) => Math.max(most, depthOf(other) + 1), 0);
    });
  return load.visits.flatMap(({ state }) =>
    state.releases
      .filter((release) => wanted.has(release) && release.installed)
      .sort((a, b) => depthOf(a) - depthOf(b))
      .map((release): [State, LoadedRelease] => [state, release]),
  );
}
