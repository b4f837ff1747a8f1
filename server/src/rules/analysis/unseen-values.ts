// Looks for a missing state value in the places where people wrongly expect it to count, and says
// why it is not seen from there.
import { cached } from '../../../../common/src/collections';
import {
  itemsOf,
  load,
  readSecretsFile,
  readValuesFile,
  releaseFiles,
  releasePaths,
  resolveFrom,
  type Load,
  type LoadedRelease,
  type State,
  type Visit,
} from '../../state';
import { unknownInText } from '../../template';
import type { Span } from '../../text/spans';
import { entryOf, type YamlEntry, type YamlNode } from '../../yaml';
import type { RuleContext } from '../core/context';
import { quote, quoteAll } from '../core/wording';
import { contains, valueAt, type Elsewhere } from './missing-values';

/** A state value that is not there, even after the last part. */
export interface Wanted {
  readonly visit: Visit;
  /** The keys up to and including the missing one. */
  readonly keys: readonly string[];
  /** All the keys that are asked for, which may go on after the missing one. */
  readonly allKeys: readonly string[];
  readonly readAt: Span;
  readonly release?: LoadedRelease | undefined;
  /** Set where a key of nearly that name is there, which explains more than a far-off namesake. */
  readonly mayBeMisspelt: boolean;
}

export function findElsewhere(context: RuleContext, wanted: Wanted): Elsewhere | undefined {
  const near =
    inLaterDocument(context, wanted) ??
    inReplacedLayer(context, wanted) ??
    inIncluder(context, wanted) ??
    inOtherEnvironment(context, wanted);
  if (near ?? wanted.mayBeMisspelt) return near;
  return inChartValues(context, wanted) ?? inOtherState(context, wanted);
}

function inLaterDocument(context: RuleContext, { visit: { state }, keys }: Wanted) {
  const secrets = secretsFilesOf(state).flatMap(
    (file) => readSecretsFile(context.load, file) ?? [],
  );
  for (const { documents, span } of [...state.valuesFiles, ...secrets]) {
    const entry = firstEntryAt(documents.slice(1), keys);
    if (!entry) continue;
    const reason = `${quote(context.nameOf(span.file))} sets it after a \`---\`, and helmfile reads only the first document of a file of state values. Remove that line.`;
    return { reason, span: entry.key.origin };
  }
  return undefined;
}

/** A later layer may put a null or a text in place of a whole map, and a declaration another. */
function inReplacedLayer(context: RuleContext, { visit: { state }, keys }: Wanted) {
  const declarations = state.parts.flatMap(({ documents }) =>
    documents.flatMap((document) => {
      const environment = entryOf(entryOf(document, 'environments')?.value, state.environment);
      return environment ? [document, environment.value] : [document];
    }),
  );
  const documentOf = (item: YamlNode) => {
    if (item.kind !== 'scalar') return item;
    const file = resolveFrom(context.load.options.files, state.folder, item.text);
    return readValuesFile(context.load, file)?.documents[0] ?? [];
  };
  const layers = declarations.flatMap((each) => itemsOf(each, 'values').flatMap(documentOf));
  const span = firstEntryAt(layers, keys)?.key.origin;
  if (!span) return undefined;
  const reason = `${quote(context.nameOf(span.file))} sets it, but that is lost: another declaration of the same \`values\` list, or of a map above the key, takes its place. Join the two.`;
  return { reason, span };
}

function inIncluder(context: RuleContext, { visit, keys }: Wanted) {
  for (let above = visit.parent; above; above = above.parent) {
    const found = valueAt(above.state.values, keys);
    if (!found) continue;
    const reason = `${quote(context.nameOf(above.state.file))} has it, but a sub-helmfile gets only the \`values\` of its \`helmfiles\` item.`;
    return { reason, span: found.span };
  }
  return undefined;
}

/**
 * At most this many other environments are searched. Each costs a load, though one that the next
 * check of that environment reuses.
 */
const mostEnvironments = 8;

function inOtherEnvironment(context: RuleContext, { visit, keys }: Wanted) {
  const names = new Set<string>();
  for (let each: Visit | undefined = visit; each; each = each.parent) {
    for (const name of each.state.environments.keys()) names.add(name);
  }
  names.delete(context.load.environment);
  for (const name of [...names].slice(0, mostEnvironments)) {
    const twin = loadIn(context, name).visits.find(({ state }) => state.key === visit.state.key);
    const found = twin && valueAt(twin.state.values, keys);
    if (!found) continue;
    const { span } = found;
    if (!span || !secretsFilesOf(twin.state).includes(span.file)) {
      const reason = `The environment ${quote(name)} sets it. Set it for the others too, or under the top-level \`values\`.`;
      return { reason, span };
    }
    const own = secretsFilesOf(visit.state).map((file) => context.nameOf(file));
    const advice =
      own.length > 0
        ? `Add it to ${quoteAll(own, 'or', 3)} with sops.`
        : 'This one reads no secrets file.';
    return { reason: `The secrets of the environment ${quote(name)} have it. ${advice}`, span };
  }
  return undefined;
}

const otherLoads = new WeakMap<RuleContext, Map<string, Load>>();

function loadIn(context: RuleContext, environment: string): Load {
  const loads = cached(otherLoads, context, () => new Map());
  return cached(loads, environment, () => load({ ...context.load.options, environment }));
}

/** Where no release is known to be meant, the values of this many are searched. */
const mostReleases = 20;

function inChartValues(context: RuleContext, wanted: Wanted) {
  const { visit, allKeys, readAt } = wanted;
  const { state } = visit;
  const own = wanted.release ?? state.releases.find(({ node }) => contains(node.origin, readAt));
  for (const release of own ? [own] : state.releases.slice(0, mostReleases)) {
    const files = releaseFiles(context.load, state, release);
    const secrets = releasePaths(context.load, state, release)
      .flatMap(({ role, files: named }) => (role === 'release-secrets' ? named : []))
      .flatMap((file) => readSecretsFile(context.load, file) ?? []);
    const chart = context.localChartOf({ release, visit });
    const defaults = chart && readValuesFile(context.load, `${chart.folder}/values.yaml`);
    const layers = [
      ...[...files, ...secrets, ...(defaults ? [defaults] : [])].flatMap(
        ({ documents }) => documents,
      ),
      ...release.values.flatMap((entry) => (entry.kind === 'inline' ? entry.node : [])),
    ];
    // In `tag: {{ .Values.tag }}` the key is there too, and sets nothing.
    const span = layers
      .flatMap((layer) => entryAt(layer, allKeys) ?? [])
      .find(({ value }) => !hasFailed(value))?.key.origin;
    if (!span) continue;
    const reason = `${quote(context.nameOf(span.file))} sets it for the chart of ${quote(release.name.value)}, but helmfile looks only at state values here, and those come from the top-level \`values\` and the environment. Move it there.`;
    return { reason, span };
  }
  return undefined;
}

function hasFailed(node: YamlNode): boolean {
  if (node.kind === 'scalar') return unknownInText(node.text)?.failed === true;
  return (node.kind === 'list' ? node.items : node.entries.map(({ value }) => value)).some(
    hasFailed,
  );
}

function inOtherState(context: RuleContext, { allKeys }: Wanted) {
  for (const { state } of context.visits) {
    const span = valueAt(state.values, allKeys)?.span;
    if (!span) continue;
    const reason = `The state values of ${quote(context.nameOf(state.file))} have it, but each state file has its own. Put them in a file that both list under \`values\` or \`bases\`.`;
    return { reason, span };
  }
  return undefined;
}

function secretsFilesOf({ valuesPaths }: State): string[] {
  return [
    ...new Set(valuesPaths.flatMap(({ role, files }) => (role.endsWith('-secrets') ? files : []))),
  ];
}

function firstEntryAt(layers: readonly YamlNode[], keys: readonly string[]) {
  return layers.map((layer) => entryAt(layer, keys)).find(Boolean);
}

function entryAt(node: YamlNode, [key = '', ...rest]: readonly string[]): YamlEntry | undefined {
  const entry = entryOf(node, key);
  return entry && rest.length > 0 ? entryAt(entry.value, rest) : entry;
}
