// The text of each read-only document. `revealed` is set once the user has asked to see secrets.
import { isScalar, stringify, type Pair } from 'yaml';
import { stripVTControlCharacters } from 'node:util';
import type { KubeObject } from '../cluster/model/objects';
import { hideByShape, type Mask } from '../programs/mask';
import { Masker, type Origins } from './masking';

export interface DiffSides {
  before?: string;
  after?: string;
}

export function manifestText(objects: KubeObject[], revealed: boolean, origins?: Origins): string {
  return objects
    .map((object) => stringify(new Masker(revealed, origins).object(object), style))
    .join('---\n');
}

export function valuesText(
  values: Record<string, unknown>,
  revealed: boolean,
  origins?: Origins,
): string {
  return stringify(new Masker(revealed, origins).values(values), style);
}

/** A live object as YAML, without the list of field managers, which kubectl leaves out too. */
export function liveText(
  { apiVersion, kind, metadata, ...rest }: KubeObject,
  revealed: boolean,
  origins?: Origins,
): string {
  const tidy = Object.assign({}, metadata, { managedFields: undefined });
  return manifestText([{ apiVersion, kind, metadata: tidy, ...rest }], revealed, origins);
}

export function objectSides(
  sides: { before?: KubeObject; after?: KubeObject },
  revealed: boolean,
  origins?: Origins,
): DiffSides {
  const masker = new Masker(revealed, origins);
  const [before, after] = [sides.before, sides.after].map(
    (side) => side && toSortedYaml(masker.object(side)),
  );
  return { before, after };
}

export function valuesSides(
  old: Record<string, unknown>,
  next: Record<string, unknown>,
  revealed: boolean,
  origins?: Origins,
): DiffSides {
  const masker = new Masker(revealed, origins);
  const [before, after] = [old, next].map((side) => toSortedYaml(masker.values(side)));
  return { before, after };
}

const style = { compat: 'yaml-1.1', lineWidth: 0, aliasDuplicateObjects: false } as const;
const leadingKeys = ['apiVersion', 'kind', 'name', 'namespace', 'metadata'];

function toSortedYaml(value: unknown): string {
  return stringify(value, { ...style, sortMapEntries: (a, b) => (rank(a) < rank(b) ? -1 : 1) });
}

function rank({ key }: Pair): string {
  const name = String(isScalar(key) ? key.value : key);
  return leadingKeys.includes(name) ? String(leadingKeys.indexOf(name)) : `~${name}`;
}

const mostCharacters = 1_000_000;
const longestLine = 20_000;

/** The end of a container's log, masked. A line shows once it is whole, so no secret is split. */
export class LogText {
  text = '';
  private partial = '';

  constructor(private readonly mask: Mask = hideByShape) {}

  append(piece: string): void {
    const lines = (this.partial + piece).split('\n').map((line) => line.slice(0, longestLine));
    this.partial = lines.pop() ?? '';
    this.text += lines.map((line) => `${this.mask(stripVTControlCharacters(line))}\n`).join('');
    // The text is cut in large steps, since each cut moves what the user is reading.
    if (this.text.length > mostCharacters) {
      this.text = this.text.slice(
        this.text.indexOf('\n', this.text.length - mostCharacters / 2) + 1,
      );
    }
  }

  end(remark: string): void {
    this.append(`${this.partial ? '\n' : ''}--- ${remark}\n`);
  }
}
