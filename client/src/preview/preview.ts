// Works out what a sync would change and whether it would work, from the rendered manifests, those
// that Helm stored, and the live objects.
import { versionIn } from '../../../common/src/capabilities';
import { cached } from '../../../common/src/collections';
import type { Deployment, Release } from '../../../common/src/protocol';
import type { Clusters } from '../cluster/clusters';
import type { Capabilities } from '../cluster/model/types';
import { runEnvironment, type Programs } from '../programs/command';
import { runReadOnly } from '../programs/read-only';
import { mapInParallel } from '../util/concurrency';
import { messageOf } from '../util/untyped';
import {
  compareRelease,
  dropVolatileHooks,
  needsSecondRender,
  rehearseRelease,
  type Comparison,
  type Subject,
} from './comparison';
import { readInstalled } from './installed';
import { ClusterView } from './live/cluster-view';
import { earlierSteps } from './live/earlier-steps';
import { ManifestRenderer, type Rendered } from './render';
import { needsSync, type Preview } from './result';
import { SectionReader } from './sections';

export type { Compared, Preview } from './result';

interface PreviewRequest {
  clusters: Clusters;
  programs: Programs;
  /** Loaded `withSecrets`. */
  deployment: Deployment;
  releases: Release[];
  signal: AbortSignal;
  /** Spares the cluster the dry runs of releases in which nothing differs. */
  quick?: boolean;
  /** How many releases have been rendered, which is most of the work. */
  onProgress?: (count: number) => void;
  onPreview?: (preview: Preview) => void;
}

export const previewLimits =
  'A preview cannot know what a chart reads with lookup, or makes from random values or the time.';

/** One result for each enabled release, in order. A failure spoils only its own. */
export async function previewReleases(request: PreviewRequest): Promise<Preview[]> {
  const { clusters, programs, deployment, signal, quick = false, onProgress, onPreview } = request;
  const releases = request.releases.filter(({ enabled }) => enabled);
  const renderer = new ManifestRenderer(programs, deployment, signal);
  const results = new Map<Release, Preview>();
  const settle = (preview: Preview) => {
    results.set(preview.release, preview);
    onPreview?.(preview);
  };
  /** Takes each item a step further. The release of one that fails is settled as unchecked. */
  const step = async <Item extends { release: Release }, Result>(
    items: Item[],
    work: (item: Item) => Promise<Result>,
  ) => {
    const outcomes = await mapInParallel(items, async (item) => {
      try {
        signal.throwIfAborted();
        return [await work(item)];
      } catch (error) {
        settle({ release: item.release, action: 'unchecked', problem: messageOf(error) });
        return [];
      }
    });
    return outcomes.flat(1) as Result[];
  };

  const known = new Map<string, Promise<Capabilities>>();
  const subjects = await step(
    releases.map((release) => ({ release })),
    async ({ release }): Promise<Subject> => {
      const { target, problem } = clusters.resolve(release);
      if (!target) throw new Error(problem);
      const revisions = await clusters.records.revisions(target);
      const { context } = target;
      const capabilities = await cached(known, context, () => clusters.capabilities(target));
      const upgrade = (revisions.at(-1)?.status ?? 'uninstalled') !== 'uninstalled';
      const state = deployment.states.find(({ key }) => key === release.state);
      const [view, reader] = [new ClusterView(clusters.objects, target), new SectionReader()];
      return {
        release,
        state,
        view,
        reader,
        revisions,
        options: { context, capabilities, upgrade },
      };
    },
  );

  const renderTogether = (some: Subject[], report?: (count: number) => void) =>
    renderer.renderTogether(
      new Map(
        some.flatMap(({ release, options }) => (release.installed ? [[release, options]] : [])),
      ),
      report,
    );
  // The cluster is read while helmfile renders.
  const [together, read] = await Promise.all([
    renderTogether(subjects, onProgress),
    step(subjects, async (subject) => ({
      ...subject,
      installed: await readInstalled(subject, clusters, renderer.secrets),
    })),
  ]);
  let count = together.size;
  onProgress?.(count);
  const comparisons = await step(read, async (subject) => {
    const rendered =
      together.get(subject.release) ??
      (await renderAlone(renderer, subject).finally(() => onProgress?.(++count)));
    return compareRelease(subject, subject.installed, rendered, { mask: renderer.secrets.mask });
  });

  const doubtful = comparisons.filter((one) => needsSecondRender(one, quick));
  const again = await renderTogether(doubtful);
  await step(doubtful, async (one) =>
    dropVolatileHooks(one, again.get(one.release) ?? (await renderAlone(renderer, one))),
  );

  const majors = new Map<string, Promise<number>>();
  const helmMajorOf = (release: Release) => {
    const file = renderer.helmOf(release);
    return cached(majors, file, () => helmMajor(file, request));
  };
  const earlierOf = earlierSteps(
    deployment,
    comparisons.map(({ result }) => result),
  );
  const needsRehearsal = ({ result, installed }: Comparison) =>
    !quick || needsSync(result) || !!installed?.drift.contested;
  await step(
    comparisons.filter(({ release }) => !results.has(release)),
    async (one) => {
      const { release, options, result } = one;
      const withLookups = () =>
        renderer.render(release, { ...options, lookups: true }).catch(() => undefined);
      if (release.installed && needsRehearsal(one))
        await rehearseRelease(one, await helmMajorOf(release), earlierOf(result), withLookups);
      settle(result);
    },
  );
  return releases.flatMap((release) => results.get(release) ?? []);
}

async function renderAlone(
  renderer: ManifestRenderer,
  { release, options }: Subject,
): Promise<Rendered> {
  if (!release.installed) return { manifest: '', notes: [] };
  return renderer.render(release, options).catch(async (error: unknown) => {
    if (!options.upgrade || !messageOf(error).includes('execution error')) throw error;
    // Many charts refuse an upgrade unless `lookup` finds their passwords, which it cannot here.
    const asInstall = await renderer.render(release, { ...options, upgrade: false });
    const note = `${release.name} is shown as a first install, since as an upgrade it failed: ${messageOf(error)}`;
    return { ...asInstall, notes: [note, ...asInstall.notes] };
  });
}

/** NaN if Helm does not say. */
async function helmMajor(
  file: string,
  { programs, deployment, signal }: PreviewRequest,
): Promise<number> {
  const command = {
    file,
    args: ['version', '--short'],
    cwd: deployment.cwd,
    env: runEnvironment(programs),
  };
  return parseInt(versionIn((await runReadOnly(command, { signal })).stdout) ?? '');
}
