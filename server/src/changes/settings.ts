// What a release is given besides its values: its chart, version, options and hooks.
import { maskText } from '../../../common/src/secrets';
import { ifKnown, withoutLogin } from '../charts';
import { isSecretField } from '../features/documents/secrets';
import {
  chartInForce,
  isSensitive,
  localChart,
  unknownConditionOnEntry,
  unknownConditionOnItem,
  type Effective,
  type LoadedHook,
} from '../state';
import { keyAt, readBool, readInt } from '../state/schema';
import { replacePlaceholders } from '../template';
import { entryOf, type YamlNode } from '../yaml';
import { unknownsIn, writtenText, type Leaf } from './leaves';
import { nameIn, shownIdentity, type Subject } from './side';

/** These are compared by what they lead to: where the release goes, whether it does, and its values. */
const comparedElsewhere = new Set(
  (
    'name namespace kubeContext chart version installed installedTemplate condition conditionTemplate ' +
    'inherit needs hooks values valuesTemplate valuesPathPrefix secrets set setString setTemplate ' +
    'missingFileHandler'
  ).split(' '),
);
const ofState = ['helmBinary', 'kustomizeBinary', 'kubeVersion'];

export function settingsOf(subject: Subject): Leaf[] {
  const { state, release } = subject;
  const labels = [...release.labels].filter(([, { from }]) => from !== 'built-in');
  const needs = release.needs.map(({ id }) => replacePlaceholders(id)).sort();
  return [
    // Two unknown targets count as the same one, so what is written around the unknown is compared here.
    ...(['name', 'namespace', 'kubeContext'] as const)
      .filter((key) => release[key].unknown)
      .map((key) => fieldLeaf(subject, key, release[key])),
    ...chartSettings(subject),
    ...[...optionsOf(subject)].flatMap(([key, nodes]) => optionLeaf(key, nodes)),
    ...labels.map(([key, label]) => ({
      ...fieldLeaf(subject, key, label),
      path: ['labels', key],
      isMasked: isSecretField(label, key),
    })),
    ...plainLeaf('needs', needs.join(', ')),
    ...hookLeaves('hooks', release.hooks),
    ...hookLeaves('stateHooks', state.hooks),
  ];
}

function chartSettings(subject: Subject): Leaf[] {
  const { side, load, state, release } = subject;
  const local = localChart(load, state, release);
  const url = ifKnown(() => side.charts.wantedBy(load, state, release))?.url;
  const written = chartInForce(state, release);
  // A state file that moves writes the path of the same chart in another way.
  const chart = local ? { ...written, value: nameIn(side, local.folder) } : written;
  return [
    fieldLeaf(subject, 'chart', chart),
    ...(release.version.value ? [fieldLeaf(subject, 'version', release.version)] : []),
    ...plainLeaf('chartVersion', local?.version),
    ...plainLeaf('repository', url && !written.value.includes('://') ? withoutLogin(url) : ''),
  ];
}

/** The options in force: the release's own, over those of `helmDefaults` and of the state. */
export function optionsOf({ state, release }: Subject): Map<string, readonly YamlNode[]> {
  const options = new Map<string, readonly YamlNode[]>();
  for (const [key, { value }] of state.fields) if (ofState.includes(key)) options.set(key, [value]);
  options.set(
    'apiVersions',
    state.apiVersions.map(({ node }) => node),
  );
  // The state does not keep the lists of `helmDefaults`, so each part's are taken.
  for (const document of state.parts.flatMap(({ documents }) => documents)) {
    const defaults = entryOf(document, 'helmDefaults')?.value;
    for (const { key, value } of defaults?.kind === 'map' ? defaults.entries : [])
      if (value.kind === 'list')
        options.set(key.text, [...(options.get(key.text) ?? []), ...value.items]);
  }
  for (const [key, { value }] of [...state.helmDefaults, ...release.fields])
    options.set(key, [value]);
  for (const [key, items] of release.lists) options.set(key, items);
  return new Map([...options].filter(([key, { length }]) => length && !comparedElsewhere.has(key)));
}

/** An option that is set to its default counts as not set. */
function optionLeaf(key: string, nodes: readonly YamlNode[]): Leaf[] {
  const known = keyAt(['releases', 0, key]) ?? keyAt(['helmDefaults', key]) ?? keyAt([key]);
  const [first] = nodes;
  const kind = known?.shape.kind;
  const typed = kind === 'bool' ? readBool(first) : kind === 'int' ? readInt(first) : undefined;
  const leaf = nodesLeaf([key], nodes);
  if (leaf.unknowns.length > 0) return [leaf];
  const identity = String(typed ?? leaf.identity);
  if (identity === String(known?.default ?? '')) return [];
  return [typed === undefined ? leaf : { ...leaf, identity, shown: identity }];
}

function hookLeaves(key: string, hooks: readonly LoadedHook[]): Leaf[] {
  return hooks.map(({ node, events, command, args }, index) => {
    const leaf = nodesLeaf([key, index], [node]);
    const words = [command ?? [], args].flat().map((word) => wordOf(word.node, true));
    const shown = `${events.map(({ value }) => value).join(', ')}: ${words.join(' ')}`;
    return command ? { ...leaf, shown } : leaf;
  });
}

function nodesLeaf(path: Leaf['path'], nodes: readonly YamlNode[]): Leaf {
  const text = nodes.map((node) => wordOf(node, false)).join(' ');
  const conditions = nodes.flatMap(
    (node) => unknownConditionOnEntry(node) ?? unknownConditionOnItem(node) ?? [],
  );
  return {
    path,
    identity: replacePlaceholders(text) + (conditions.length > 0 ? '?' : ''),
    shown: nodes.map((node) => wordOf(node, true)).join(' '),
    isMasked: false,
    unknowns: [...unknownsIn(text), ...conditions],
  };
}

/** A map, such as a patch, may hold anything, so people are shown only its keys. */
function wordOf(node: YamlNode, isForPeople: boolean): string {
  if (node.kind === 'list') return node.items.map((item) => wordOf(item, isForPeople)).join(' ');
  if (node.kind === 'map')
    return isForPeople
      ? `{${node.entries.map(({ key }) => `${key.text}: …`).join(', ')}}`
      : writtenText(node);
  const word = /\s/.test(node.text) ? JSON.stringify(node.text) : node.text;
  if (!isForPeople) return word;
  return isSensitive(node) ? maskText : replacePlaceholders(word);
}

function fieldLeaf(subject: Subject, key: string, field: Effective): Leaf {
  const { value: identity, unknown } = field;
  const shown = shownIdentity(subject, field);
  const written = unknown && field.node ? replacePlaceholders(writtenText(field.node)) : '';
  const unknowns = unknown ? [unknown] : [];
  return { path: [key], identity: identity + written, shown, isMasked: false, unknowns };
}

function plainLeaf(key: string, text: string | undefined): Leaf[] {
  return text ? [{ path: [key], identity: text, shown: text, isMasked: false, unknowns: [] }] : [];
}
