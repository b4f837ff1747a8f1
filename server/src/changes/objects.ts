// Compares what two renderings of a release give, and the charts behind them.
import type { ObjectDifference } from '../../../common/src/changes-protocol';
import { cached, groupBy } from '../../../common/src/collections';
import { entryAt, keysOf, readYaml, type Chart, type ChartFile, type Manifest } from '../charts';
import type { KeyPath } from '../state/schema';
import { replacePlaceholders, unknownInText } from '../template';
import { differingLeaves, identityOf, leavesOf, pathText, valueOfNode, type Leaf } from './leaves';
import { digestOf, isDocumentation, withoutComments } from './named-files';

export interface ComparedObject extends ObjectDifference {
  /** False where an unknown may make the two the same after all. */
  readonly isCertain: boolean;
}

interface RenderedObject {
  readonly manifest: Manifest;
  readonly name: string;
  readonly leaves: readonly Leaf[];
}

/** Comments, quoting, the order of keys, and the template that an object comes from do not count. */
export function differingObjects(
  before: readonly Manifest[],
  after: readonly Manifest[],
): ComparedObject[] {
  // Most manifests are the same to the letter, and need no parsing.
  const others = (own: readonly Manifest[], other: readonly Manifest[]) => {
    const twins = groupBy(other, ({ text }) => text);
    return byIdentity(own.filter(({ text }) => !twins.get(text)?.pop()));
  };
  const [old, next] = [others(before, after), others(after, before)];
  return [...new Map([...old, ...next])].flatMap(([key, { manifest, name }]): ComparedObject[] => {
    const [left, right] = [old.get(key), next.get(key)];
    const pairs = left && right ? differingLeaves(left.leaves, right.leaves) : undefined;
    if (pairs?.length === 0) return [];
    const isConditional = [left, right].some((one) => one?.manifest.unknownCondition);
    return [
      {
        change: pairs ? 'changed' : right ? 'added' : 'removed',
        kind: replacePlaceholders(manifest.kind),
        name,
        fields: pairs?.flatMap(({ path }) => (path.length > 0 ? pathText(path) : [])) ?? [],
        before: left && replacePlaceholders(left.manifest.text),
        after: right && replacePlaceholders(right.manifest.text),
        isCertain: !isConditional && (pairs?.some(({ isCertain }) => isCertain) ?? true),
      },
    ];
  });
}

function byIdentity(manifests: readonly Manifest[]): Map<string, RenderedObject> {
  const objects = new Map<string, RenderedObject>();
  for (const manifest of manifests) {
    const { documents, fault } = readYaml(`${manifest.text}\n`);
    const value = documents[0] ? valueOfNode(documents[0]) : null;
    if (value === null && !fault) continue;
    const field = (...path: string[]) => {
      const found = entryAt(value, path);
      return typeof found === 'string' ? replacePlaceholders(found) : '';
    };
    const name = field('metadata', 'name') || field('metadata', 'generateName');
    // An object that is rendered twice gets a second key, so that neither copy hides the other.
    let key = replacePlaceholders([manifest.kind, field('metadata', 'namespace'), name].join('/'));
    while (objects.has(key)) key += '\n';
    // Both sides of an unknown condition together need not be YAML, and may repeat a key.
    const asText =
      fault || manifest.unknownCondition ? leavesOf(withoutComments(manifest.text)) : [];
    objects.set(key, { manifest, name, leaves: [...leavesOf(value), ...asText] });
  }
  return objects;
}

export function hasUnknown({ text, unknownCondition }: Manifest): boolean {
  return unknownCondition !== undefined || unknownInText(text) !== undefined;
}

export interface ChartDigests {
  /** Of every byte. */
  readonly whole: string;
  /** Of what can reach an object, without comments and documentation. */
  readonly meaning: string;
  readonly crds: string;
  /** Of the templates that ask what the cluster has, or whether this is an upgrade. */
  readonly situational: string;
}

const digests = new WeakMap<Chart, ChartDigests>();

export function digestsOf(chart: Chart): ChartDigests {
  return cached(digests, chart, () => {
    const below = chart.subcharts.map(digestsOf);
    const meanings = (files: readonly ChartFile[]) =>
      files.flatMap(({ name, bytes }) => [name, withoutComments(bytes.toString('latin1'))]);
    const isCrd = ({ name }: ChartFile) => name.startsWith('crds/');
    const isRead = ({ name }: ChartFile) => !isDocumentation(name);
    const crds = [
      ...meanings(chart.files.filter(isCrd)),
      ...below.flatMap((one) => one.crds || []),
    ];
    return {
      whole: digestOf([
        ...chart.sources.flatMap(({ name, bytes }) => [name, bytes]),
        ...below.map(({ whole }) => whole),
      ]),
      meaning: digestOf([
        identityOf(chart.values),
        identityOf(chart.metadata.written),
        ...meanings([...chart.templates, ...chart.files].filter(isRead)),
        ...below.map(({ meaning }) => meaning),
      ]),
      situational: digestOf([
        ...meanings(chart.templates.filter(isRead).filter(isSituational)),
        ...below.map(({ situational }) => situational),
      ]),
      crds: crds.length > 0 ? digestOf(crds) : '',
    };
  });
}

/** Whether a template that tells an upgrade from an install names the value. */
export function mayReadOnUpgrade(chart: Chart, path: KeyPath): boolean {
  const templatesOf = (one: Chart): ChartFile[] => [
    ...one.templates,
    ...one.subcharts.flatMap(templatesOf),
  ];
  const keys = keysOf(chart);
  // A helper that is handed all the values, to pick a password among them, names none.
  const general = new Set(keys.sitesOf([]));
  const files = new Set(keys.sitesOf(path).flatMap((site) => (general.has(site) ? [] : site.file)));
  return templatesOf(chart).some((file) => files.has(file.path) && asksForUpgrade(file));
}

function asksForUpgrade({ name, bytes }: ChartFile): boolean {
  return !isDocumentation(name) && /\.(IsUpgrade|IsInstall|Revision)\b/.test(bytes.toString());
}

function isSituational(file: ChartFile): boolean {
  return asksForUpgrade(file) || /\.Capabilities\b|\blookup\s/.test(file.bytes.toString());
}
