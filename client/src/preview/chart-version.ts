// Tells which version of a chart a render used.
import type { Release } from '../../../common/src/protocol';
import { leavesVersionOpen, pinnedVersion } from '../plan/model/versions';
import { chartVersionIn } from '../programs/helm-values';
import type { HeardCall } from '../programs/overhear';
import type { ProgramResult } from '../programs/read-only';

/** The flags of `helm template` that choose a chart or let Helm fetch it, with a value and without. */
const withValue =
  /^--(version|repo|username|password|ca-file|cert-file|key-file|registry-config|repository-(cache|config))(=|$)/;
const switches = /^--(devel|plain-http|insecure-skip-tls-verify|pass-credentials)(=|$)/;

/**
 * A chart that helmfile fetched itself, as from a registry, tells its own version. For another, Helm
 * is asked as the render asked it, so its index of the repository must not have changed since.
 */
export async function renderedVersion(
  release: Release,
  calls: HeardCall[] | undefined,
  askHelm: (args: string[]) => Promise<ProgramResult>,
): Promise<string | undefined> {
  const call = calls?.findLast(
    ({ args }) =>
      args[0] === 'template' &&
      args[1] === release.name &&
      (!args.includes('--namespace') ||
        args[args.lastIndexOf('--namespace') + 1] === release.namespace),
  );
  if (call?.chartFile) return chartVersionIn(call.chartFile);
  if (!leavesVersionOpen(release)) return pinnedVersion(release);
  // helmfile may have taken this one from its cache, of which Helm knows nothing.
  if (!call && release.chart.startsWith('oci://')) return undefined;
  const [chart = '', ...rest] = call?.args.slice(2) ?? [
    release.chart,
    `--version=${release.version}`,
  ];
  const flags = rest.flatMap((word, index) => {
    if (withValue.test(word) && !word.includes('=')) return `${word}=${rest[index + 1] ?? ''}`;
    return withValue.test(word) || switches.test(word) ? word : [];
  });
  const { exitCode, stdout } = await askHelm(['show', 'chart', ...flags, '--', chart]);
  return exitCode === 0 ? chartVersionIn(stdout) : undefined;
}
