// Finds the fields that a manifest sets and a live object has otherwise. It contacts nothing.
import type { KubeObject } from '../../cluster/model/objects';
import { isMap, mapAt } from '../../util/untyped';

/** A key of a map, or an item of a list. */
export type Step = string | ItemStep;

interface ItemStep {
  /** What `nameOf` gives for the item, or without that its index. */
  label: string;
  nameOf?: (item: unknown) => string;
  /** The live item. */
  item: unknown;
}

export interface Difference {
  path: Step[];
  declared: unknown;
  /** Undefined where the live object lacks the field. */
  live: unknown;
}

/** Leaves out what only the live object has, and values that the server merely spells otherwise. */
export function differences(declared: KubeObject, live: KubeObject): Difference[] {
  return compare(comparable(declared), live, []);
}

/** What the server keeps of a manifest's object, in the form in which it gives it back. */
export function comparable(object: KubeObject): Record<string, unknown> {
  const { labels, annotations } = object.metadata;
  const kept: Record<string, unknown> = { ...object, metadata: { labels, annotations } };
  delete kept.status;
  // A controller gathers the rules of such a role from other roles.
  if (object.kind === 'ClusterRole' && object.aggregationRule) delete kept.rules;
  if (object.kind !== 'Secret' || object.apiVersion !== 'v1') return kept;
  const encoded = (key: string, from: BufferEncoding) =>
    Object.entries(mapAt(object, key)).flatMap(([name, value]): [string, string][] =>
      typeof value === 'string' ? [[name, Buffer.from(value, from).toString('base64')]] : [],
    );
  delete kept.stringData;
  const data = Object.fromEntries([...encoded('data', 'base64'), ...encoded('stringData', 'utf8')]);
  return { ...kept, data };
}

/** As in `spec.containers[web].image`. */
export function pathText(path: Step[]): string {
  const text = (step: Step) => {
    if (typeof step !== 'string') return `[${step.label}]`;
    return /^[\w-]+$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`;
  };
  return path.map(text).join('').replace(/^\./, '');
}

export function compare(declared: unknown, live: unknown, path: Step[]): Difference[] {
  if (declared === null || declared === undefined || declared === live) return [];
  const whole = [{ path, declared, live: live ?? undefined }];
  const isAbsent = live === undefined || live === null;
  // The server leaves out most fields that hold nothing.
  if (isAbsent && isBlank(declared)) return [];
  if (isMap(declared)) {
    if (!isAbsent && !isMap(live)) return whole;
    return Object.entries(declared).flatMap(([key, value]) =>
      compare(value, isMap(live) && Object.hasOwn(live, key) ? live[key] : undefined, [
        ...path,
        key,
      ]),
    );
  }
  if (!Array.isArray(declared)) return isSameScalar(declared, live, path) ? [] : whole;
  if (!isAbsent && !Array.isArray(live)) return whole;
  const items: unknown[] = Array.isArray(live) ? live : [];
  if (declared.length === 0) return [];

  const nameOf = itemNamer(declared, path.at(-1));
  if (nameOf) {
    const [ours, theirs] = [declared, items].map(
      (list) => new Map(list.map((item: unknown) => [nameOf(item), item])),
    );
    return [...(ours ?? [])].flatMap(([label, value]) => {
      const item = theirs?.get(label);
      const below = [...path, { label, nameOf, item }];
      return item ? compare(value, item, below) : { path: below, declared: value, live: undefined };
    });
  }
  if (items.length !== declared.length) return whole;
  const inner = items.flatMap((item, index) =>
    compare(declared[index], item, [...path, { label: String(index), item }]),
  );
  // An argument makes sense, and shows that it is a secret, only beside the others.
  return inner.length > 0 && !declared.every(isMap) ? whole : inner;
}

/** The fields by which Kubernetes merges the items of a list, where that is not their name. */
const itemKeys = new Map([
  ['volumeMounts', ['mountPath']],
  ['volumeDevices', ['devicePath']],
  ['hostAliases', ['ip']],
  ['ports', ['containerPort', 'port']],
]);

/** The lists that are written whole, although their items have names. */
const wholeLists = ['subjects', 'versions'];

/** Undefined for a list whose items are known only by their position. */
export function itemNamer(items: unknown[], list: Step | undefined) {
  if (typeof list !== 'string' || wholeLists.includes(list)) return undefined;
  const key = [...(itemKeys.get(list) ?? []), 'name'].find((candidate) =>
    items.every((item) => isMap(item) && !isBlank(item[candidate])),
  );
  if (!key) return undefined;
  const nameOf = (item: unknown) => {
    if (!isMap(item)) return '';
    const protocol = item.protocol && item.protocol !== 'TCP' ? [item.protocol] : [];
    return [item[key], ...(list === 'ports' ? protocol : [])].map(String).join('/');
  };
  // Charts do set a variable twice, and the last one counts.
  return list === 'env' || new Set(items.map(nameOf)).size === items.length ? nameOf : undefined;
}

export function isBlank(value: unknown): boolean {
  if (isMap(value)) return Object.values(value).every(isBlank);
  return Array.isArray(value) ? value.length === 0 : !value;
}

const holdsQuantities = /^(resources|hard|limits|capacity|overhead|sizeLimit|divisor|target)$/;

function isSameScalar(declared: unknown, live: unknown, path: Step[]): boolean {
  if (typeof live !== 'string' && typeof live !== 'number') return false;
  if (String(declared) === String(live)) return true;
  if (!path.some((step) => typeof step === 'string' && holdsQuantities.test(step))) return false;
  const [one, other] = [quantityOf(String(declared)), quantityOf(String(live))];
  return Math.abs(one - other) <= Math.abs(one) * 1e-12;
}

/** NaN for a text that is no quantity. */
function quantityOf(text: string): number {
  const [, number, prefix, binary] =
    /^([+-]?[\d.]+(?:e[+-]?\d+)?)(?:([numkKMGTPE])(i)?)?$/.exec(text) ?? [];
  const power = prefix ? 'num kMGTPE'.indexOf(prefix.replace('K', 'k')) - 3 : 0;
  return Number(number) * (binary ? 1024 : 1000) ** power;
}
