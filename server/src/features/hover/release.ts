import type { Effective, Release } from '../../state';
import type { Cursor } from '../../syntax';
import type { Snapshot } from '../../workspace';
import { distinct } from '../distinct';
import type { Document } from '../document';
import { code, escape, linkTo, paragraphs, prose, table } from '../markdown';
import { shownField } from '../secrecy';
import { spanIn, unquoted } from '../spans';
import { releasesWithin, statesOf, type LoadedState } from '../uses';
import type { Hover } from './hover';

const mostShown = 3;

export function releaseHover(document: Document, { owner, word }: Cursor): Hover | undefined {
  return hoverOn(document, word, ({ state }) =>
    releasesWithin(state, document.file, owner.parent ?? owner),
  );
}

/** Shows the release that is needed. */
export function needHover(document: Document, { word }: Cursor): Hover | undefined {
  return hoverOn(document, word, ({ state }) =>
    state.releases
      .flatMap((release) => release.needs)
      .filter(({ written: { origin } }) => {
        return (
          origin.file === document.file && unquoted(document.snapshot, origin).start === word.start
        );
      })
      .flatMap((need) => need.targets),
  );
}

/** One that the selected environment lacks is shown as the first other environment has it. */
function hoverOn(
  document: Document,
  word: Cursor['word'],
  find: (loaded: LoadedState) => Release[],
) {
  for (const reach of ['selected', 'all'] as const) {
    const found = statesOf(document, reach).flatMap((loaded) =>
      find(loaded).map((release) => ({ release, environment: loaded.load.environment })),
    );
    const environment = found[0]?.environment;
    if (environment === undefined) continue;
    const releases = distinct(
      found.filter((one) => one.environment === environment).map(({ release }) => release),
      ({ id }) => id,
    );
    const rest = releases.length - mostShown;
    const markdown = paragraphs(
      reach === 'all' && 'Not in the selected environment.',
      ...releases.slice(0, mostShown).map((one) => describe(document.snapshot, one, environment)),
      rest > 0 && `And ${rest} more.`,
    );
    return { span: spanIn(document, word), markdown };
  }
  return undefined;
}

function describe(snapshot: Snapshot, release: Release, environment: string): string {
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
