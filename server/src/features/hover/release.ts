// The hover on a release's name or on a need, with the release's effective fields and their
// origins.
import { distinctBy } from '../../../../common/src/collections';
import type { Effective, LoadedRelease } from '../../state';
import type { Cursor } from '../../syntax';
import { placeKey, spanIn } from '../../text/spans';
import type { Snapshot } from '../../workspace';
import { code, escape, linkTo, paragraphs, prose, table, type Hover } from '../display/markdown';
import type { Document } from '../documents/document';
import { unquoted } from '../documents/places';
import { shownField } from '../documents/secrets';
import { releasesWithin, statesOf, type LoadedState } from '../documents/usages';

const mostShown = 3;

export function releaseHover(document: Document, { owner, word }: Cursor): Hover | undefined {
  return hoverOn(document, word, ({ state }) =>
    releasesWithin(state, document.file, owner.parent ?? owner),
  );
}

/** The hover on an item of `needs` shows the release that is needed. */
export function needHover(document: Document, { word }: Cursor): Hover | undefined {
  const here = placeKey(spanIn(document, word));
  return hoverOn(document, word, ({ state }) =>
    state.releases
      .flatMap((release) => release.needs)
      .filter(({ written }) => placeKey(unquoted(document.snapshot, written.origin)) === here)
      .flatMap((need) => need.targets),
  );
}

/**
 * Describes the releases that `find` picks. If the selected environment has none, those of the
 * first other environment are shown.
 */
function hoverOn(
  document: Document,
  word: Cursor['word'],
  find: (loaded: LoadedState) => LoadedRelease[],
) {
  for (const environments of ['selected', 'all'] as const) {
    const found = statesOf(document, environments).flatMap((loaded) =>
      find(loaded).map((release) => ({ release, environment: loaded.load.environment })),
    );
    const environment = found[0]?.environment;
    if (environment === undefined) continue;
    const releases = distinctBy(
      found.filter((one) => one.environment === environment).map(({ release }) => release),
      ({ id }) => id,
    );
    const rest = releases.length - mostShown;
    const markdown = paragraphs(
      environments === 'all' && 'Not in the selected environment.',
      ...releases.slice(0, mostShown).map((one) => describe(document.snapshot, one, environment)),
      rest > 0 && `And ${rest} more.`,
    );
    return { span: spanIn(document, word), markdown };
  }
  return undefined;
}

function describe(snapshot: Snapshot, release: LoadedRelease, environment: string): string {
  const row = (title: string, field: Effective, unset: string, label = '') => [
    title,
    field.value === '' ? unset : code(shownField(field, label)),
    [
      field.origin ? linkTo(snapshot, field.origin) : field.value && 'settings or a variable',
      field.unknown && prose(field.unknown.reason),
    ]
      .filter(Boolean)
      .join(': '),
  ];
  const labels = [...release.labels].filter(([, { from }]) => from !== 'built-in');
  const rows = [
    row('Context', release.kubeContext, "Helm's current one"),
    row('Namespace', release.namespace, "the context's default"),
    row('Chart', release.chart, 'none'),
    ...(release.version.value ? [row('Version', release.version, '')] : []),
    ...labels.map(([key, label]) => row(`Label ${code(key)}`, label, 'empty', key)),
  ];
  const presence = release.unknowns.find(({ field }) => field === 'presence')?.unknown;
  return paragraphs(
    `Release **${escape(shownField(release.name))}** in the environment ${code(environment)}`,
    presence && `It may be present: ${prose(presence.reason)}.`,
    !release.enabled && 'Disabled by its `condition`: no command touches it.',
    !release.installed && 'With `installed: false`, a sync uninstalls it.',
    table(['', 'Value', 'Set in'], rows),
  );
}
