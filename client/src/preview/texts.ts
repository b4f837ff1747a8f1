// The text of each read-only document. `revealed` is set once the user has asked to see secrets.
import { isScalar, stringify, type Pair } from 'yaml';
import type { KubeObject } from '../cluster/object-types';
import { Masker } from './masking';

export interface Sides {
  before?: string;
  after?: string;
}

export function manifestText(objects: KubeObject[], revealed: boolean): string {
  return objects.map((object) => toYaml(new Masker(revealed).object(object))).join('---\n');
}

export function valuesText(values: Record<string, unknown>, revealed: boolean): string {
  return toYaml(new Masker(revealed).values(values));
}

/** Without the list of field managers, which kubectl leaves out too. */
export function liveText(
  { apiVersion, kind, metadata, ...rest }: KubeObject,
  revealed: boolean,
): string {
  const tidy = Object.assign({}, metadata, { managedFields: undefined });
  return manifestText([{ apiVersion, kind, metadata: tidy, ...rest }], revealed);
}

export function objectSides(
  sides: { before?: KubeObject; after?: KubeObject },
  revealed: boolean,
): Sides {
  const masker = new Masker(revealed);
  const [before, after] = [sides.before, sides.after].map(
    (side) => side && toSortedYaml(masker.object(side)),
  );
  return { before, after };
}

export function valuesSides(
  old: Record<string, unknown>,
  next: Record<string, unknown>,
  revealed: boolean,
): Sides {
  const masker = new Masker(revealed);
  const [before, after] = [old, next].map((side) => toSortedYaml(masker.values(side)));
  return { before, after };
}

const style = { compat: 'yaml-1.1', lineWidth: 0, aliasDuplicateObjects: false } as const;
const leadingKeys = ['apiVersion', 'kind', 'name', 'namespace', 'metadata'];

function toYaml(value: unknown): string {
  return stringify(value, style);
}

function toSortedYaml(value: unknown): string {
  return stringify(value, { ...style, sortMapEntries: (a, b) => (rank(a) < rank(b) ? -1 : 1) });
}

function rank({ key }: Pair): string {
  const name = String(isScalar(key) ? key.value : key);
  return leadingKeys.includes(name) ? String(leadingKeys.indexOf(name)) : `~${name}`;
}
