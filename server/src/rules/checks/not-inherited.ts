// The rule `not-inherited`, with its explanation, its example and its check.
import { cached } from '../../../../common/src/collections';
import type { State, Visit } from '../../state';
import { readBool, readString, recordAt } from '../../state/schema';
import { placeKey } from '../../text/spans';
import { entryOf, type YamlEntry } from '../../yaml';
import { declaresReleases, visitsBelow } from '../analysis/family';
import type { RuleContext } from '../core/context';
import type { Rule, RuleFinding } from '../core/rule';
import { quoteAll } from '../core/wording';

export const notInherited: Rule = {
  code: 'not-inherited',
  severity: 'warning',
  summary: 'A setting is meant for the releases of another state file, and does not reach them.',
  explanation: `\`helmDefaults\`, \`commonLabels\`, \`namespace\`, \`helmBinary\`, \`kustomizeBinary\`,
\`kubeVersion\` and \`apiVersions\` count only in the state file that has them. They pass neither to a
sub-helmfile, nor back from one, nor to the other files of a folder. Put them in a base that every file names
under \`bases\`. From helmfile 1.7, \`inherits\` on a \`helmfiles\` item hands some of them on.

A file that has releases of its own is reported only for its \`helmDefaults\`, and only where a sub-helmfile
has none at all.`,
  example: {
    'helmfile.yaml': `helmDefaults:
  atomic: true
helmfiles:
  - apps.yaml
`,
    'apps.yaml': `releases:
  - name: web
    chart: ./chart
`,
  },
  *check(context) {
    if (context.visits.length < 2) return;
    const deploying = context.visits.filter(
      ({ state }) => state.releases.length > 0 && !state.incomplete,
    );
    for (const visit of context.visits) {
      const hasReleases = declaresReleases(context, visit.state);
      if (hasReleases && visit.children.length === 0) continue;
      const below = new Set(visitsBelow(visit));
      // A file with neither releases nor sub-helmfiles is taken for a base of all the others.
      const isForAll = visit.state.includes.length === 0;
      const others = deploying.filter((other) => isForAll || below.has(other));
      for (const [section, settings] of settingsIn(visit.state)) {
        if (!hasReleases) yield* lost(context, section, settings, others);
        else if (section === 'helmDefaults') {
          const bare = others.filter(({ state }) => !settingsIn(state).has(section));
          // `leaking-args` speaks of `args` here.
          yield* lost(
            context,
            section,
            new Map([...settings].filter(([key]) => key !== 'args')),
            bare,
          );
        }
      }
    }
  },
};

const topLevelKeys = ['namespace', 'helmBinary', 'kustomizeBinary', 'kubeVersion', 'apiVersions'];

/** A key of the file, or one of the two maps whose entries are settings. */
type Section = 'helmDefaults' | 'commonLabels' | 'top';
type Settings = ReadonlyMap<string, YamlEntry>;

const known = new WeakMap<State, Map<Section, Settings>>();

/** They are read from the documents, since a `State` keeps no place for a list. */
function settingsIn(state: State): Map<Section, Settings> {
  return cached(known, state, () => {
    const sections = new Map<Section, Map<string, YamlEntry>>();
    const add = (section: Section, entry: YamlEntry) =>
      cached(sections, section, () => new Map()).set(entry.key.text, entry);
    for (const document of state.parts.flatMap(({ documents }) => documents)) {
      for (const entry of topLevelKeys.flatMap((key) => entryOf(document, key) ?? []))
        add('top', entry);
      for (const section of ['helmDefaults', 'commonLabels'] as const) {
        const map = entryOf(document, section)?.value;
        for (const entry of map?.kind === 'map' ? map.entries : []) add(section, entry);
      }
    }
    return sections;
  });
}

function* lost(
  context: RuleContext,
  section: Section,
  settings: Settings,
  others: readonly Visit[],
): Iterable<RuleFinding> {
  const missed = [...settings.values()]
    .filter((entry) => changesSomething(section, entry))
    .map(({ key }) => ({ key, lacking: others.filter((one) => lacks(one, section, key.text)) }))
    .filter(({ lacking }) => lacking.length > 0);
  // The entries of one map are reported together, and each key of the file by itself.
  for (const group of section === 'top' ? missed.map((one) => [one]) : [missed]) {
    const [first] = group;
    if (!first) continue;
    const visits = [...new Set(group.flatMap(({ lacking }) => lacking))];
    const files = new Set(visits.map(({ state }) => context.nameOf(state.file)));
    const keys = quoteAll(group.map(({ key }) => key.text));
    const places = new Map(
      visits.flatMap(({ include }) => {
        const span = include?.reference.path.origin;
        return span ? [[placeKey(span), span] as const] : [];
      }),
    );
    yield {
      span: first.key.origin,
      message: `The releases of ${quoteAll(files, 'and', 3)} do not get ${keys}, because ${section === 'top' ? 'it counts' : `\`${section}\` count`} only within one state file. Use a base that each file names under \`bases\`.`,
      related: [...places.values()]
        .slice(0, 5)
        .map((span) => ({ span, message: 'This file goes without.' })),
    };
  }
}

function changesSomething(section: Section, { key, value }: YamlEntry): boolean {
  if (value.kind !== 'scalar') return value.kind === 'list' && value.items.length > 0;
  if (!readString(value)) return false;
  if (section === 'commonLabels') return true;
  // `lost-context` reports the context, and `unknown-key` a key that helmfile lacks.
  const known = recordAt(section === 'top' ? [] : [section])?.keys.get(key.text);
  if (!known || key.text === 'kubeContext') return false;
  if (known.shape.kind === 'bool') return readBool(value) !== (known.default ?? false);
  return value.text !== String(known.default);
}

function lacks({ state, include }: Visit, section: Section, key: string): boolean {
  if (include?.inherits.includes(section === 'top' ? key : section)) return false;
  if (settingsIn(state).get(section)?.has(key)) return false;
  return state.releases.some(({ labels, namespace, fields, lists }) => {
    if (section === 'commonLabels') return !labels.has(key);
    return key === 'namespace' ? !namespace.value : !fields.has(key) && !lists.has(key);
  });
}
