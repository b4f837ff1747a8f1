// Release templating: the pass that helmfile makes over certain fields of every release.
import { toYaml, type Unknown } from '../../template';
import type { Findings } from '../findings';
import { anyKey, isSensitive, markSensitive, presenceOf } from '../marks';
import type { Effective, SetEntry, ValuesEntry, Written } from '../model';
import type { ReleaseData } from '../rendering';
import { readBool } from '../schema';
import { valuesEntry } from '../spec';
import { documentValues, inlineValues } from '../values/convert';
import { isNull, itemsOf, rawText, textOf, WrittenText } from '../written';
import { entryOf, parseYaml, type YamlEntry, type YamlNode, type YamlScalar } from '../yaml';
import type { FieldRenderer, View } from './field-renderer';
import type { Declared } from './inherit';

const mostRounds = 6;
const identityKeys = ['name', 'namespace', 'chart', 'version'] as const;

/** Without one of these, a template cannot get at `.Release`, and one round settles it. */
const mayReadRelease = /Release|\.(?!\w)|\$(?!\w)/;

/**
 * Renders the fields that `.Release` is made of until they stop changing, since they may refer to
 * each other.
 */
export function settle(
  renderer: FieldRenderer,
  declared: Declared,
  labels: ReadonlyMap<string, YamlEntry>,
  context: Effective,
): { view: View; isSettled: boolean } {
  const { fields, hidden } = declared;
  const [name = '', namespace = '', chart = '', version = ''] = identityKeys.map(
    (key) =>
      textOf(fields.get(key)?.value) ?? (hidden.get(key) ?? hidden.get(anyKey))?.placeholder(),
  );
  const texts = new Map<string, string>();
  for (const [key, { value }] of labels) texts.set(key, textOf(value) ?? '');
  const written: ReleaseData = {
    name,
    namespace,
    chart,
    version,
    kubeContext: rawText(context),
    labels: texts,
    nodeOf: (key) => (key === 'kubeContext' ? context.node : fields.get(key)?.value),
    nodeOfLabel: (key) => labels.get(key)?.value,
  };
  const templates = [name, namespace, chart, version, ...texts.values()].filter((text) =>
    text.includes('{{'),
  );
  const repeats = templates.some((text) => mayReadRelease.test(text));

  let view: View = { release: written, renders: [] };
  for (let round = 0; round < mostRounds; round++) {
    const before = view;
    const render = (text: string, entry: YamlEntry | undefined) =>
      entry ? renderer.render(text, entry.value, before) : text;
    const field = (key: (typeof identityKeys)[number]) =>
      render(written[key], fields.get(key)).trim();
    const release: ReleaseData = {
      ...written,
      name: field('name'),
      chart: field('chart'),
      namespace: field('namespace'),
      version: field('version'),
      labels:
        templates.length === 0
          ? texts
          : new Map([...texts].map(([key, text]) => [key, render(text, labels.get(key))])),
    };
    if (!repeats) return { view: { release, renders: before.renders }, isSettled: true };
    if (isSame(release, before.release)) return { view: before, isSettled: true };
    view = { release, renders: [] };
  }
  return { view, isSettled: false };
}

/** The other fields, which see the settled ones. */
export class SecondPass {
  constructor(
    private readonly findings: Findings,
    private readonly renderer: FieldRenderer,
    private readonly declared: Declared,
    private readonly view: View,
  ) {}

  strings(key: string): Written<string>[] {
    return this.list(key).flatMap((item) => this.string(item) ?? []);
  }

  /** Paths are rendered, and inline maps are not. */
  entries(key: 'values' | 'secrets'): ValuesEntry[] {
    return this.list(key).map((item) => {
      if (key === 'values') this.checkKeys(item);
      return this.entry(item);
    });
  }

  templatedValues(): ValuesEntry[] {
    return this.list('valuesTemplate').map((item) =>
      item.kind === 'map' ? { kind: 'inline', node: this.inlineMap(item) } : this.entry(item),
    );
  }

  setEntries(): SetEntry[] {
    const asWritten = (node: YamlNode | undefined) => {
      const text = textOf(node);
      return node && text !== undefined ? new WrittenText(text, node) : undefined;
    };
    return ['setTemplate', 'set', 'setString'].flatMap((key) => {
      const read =
        key === 'setTemplate' ? (node: YamlNode | undefined) => this.string(node) : asWritten;
      return this.list(key).map((node) => ({
        node,
        name: read(entryOf(node, 'name')?.value)?.value ?? '',
        asString: key === 'setString',
        value: read(entryOf(node, 'value')?.value),
        file: read(entryOf(node, 'file')?.value),
        values: itemsOf(node, 'values').flatMap((item) => read(item) ?? []),
      }));
    });
  }

  /** `installedTemplate` and its kin, whose text is read as YAML. */
  boolean(key: string): boolean | Unknown | undefined {
    const written = this.string(this.declared.fields.get(key)?.value);
    if (!written || written.unknown) return written?.unknown;
    const [node] = parseYaml(written.value, () => written.origin).documents;
    const value = node && !isNull(node) ? readBool(node) : false;
    if (value === undefined) this.findings.report(written.origin, { kind: 'not-a-boolean', key });
    return value ?? true;
  }

  /** helmfile looks no deeper into an inline map, unless the map has such a key itself. */
  private checkKeys(item: YamlNode): void {
    const key =
      item.kind === 'map' ? item.entries.find(({ key }) => key.type !== 'str')?.key : undefined;
    if (key) this.findings.report(key.origin, { kind: 'values-key-not-a-string', key: key.text });
  }

  private list(key: string): readonly YamlNode[] {
    return this.declared.lists.get(key) ?? [];
  }

  private string(node: YamlNode | undefined): Written<string> | undefined {
    const text = textOf(node);
    return node && text !== undefined ? new WrittenText(this.render(text, node), node) : undefined;
  }

  private entry(item: YamlNode): ValuesEntry {
    const path = item.kind === 'scalar' && item.type === 'str' && this.string(item);
    return path ? { kind: 'path', path } : valuesEntry(item);
  }

  private render(text: string, node: YamlNode): string {
    const presence = presenceOf(node);
    if (!presence) return this.renderer.render(text, node, this.view);
    return this.findings.under(presence, () => this.renderer.render(text, node, this.view));
  }

  /**
   * helmfile prints the map as YAML, renders that and parses it again. Going scalar by scalar gives
   * the same and keeps positions, unless a block or a variable spans several of them.
   */
  private inlineMap(node: YamlNode): YamlNode {
    this.findings.addAll(documentValues(node, 'state-values').faults);
    if (this.isScalarwise(node)) return this.renderScalars(node);
    const printed = toYaml(inlineValues(node, 'release-values').values);
    if (!this.renderer.isWhole(printed, node)) return this.renderScalars(node);
    return parseYaml(this.render(printed, node), () => node.origin).documents[0] ?? node;
  }

  private isScalarwise(node: YamlNode): boolean {
    if (node.kind === 'scalar') return this.renderer.isWhole(node.text, node);
    if (node.kind === 'list') return node.items.every((item) => this.isScalarwise(item));
    return node.entries.every(
      ({ key, value }) => this.isScalarwise(key) && this.isScalarwise(value),
    );
  }

  private renderScalars(node: YamlNode): YamlNode {
    if (node.kind === 'scalar') return this.renderScalar(node);
    if (node.kind === 'list')
      return changed(node, { items: node.items.map((item) => this.renderScalars(item)) });
    const entries = node.entries.map(({ key, value }) => ({
      key: this.renderScalar(key),
      value: this.renderScalars(value),
    }));
    return changed(node, { entries });
  }

  private renderScalar(node: YamlScalar): YamlScalar {
    if (!node.text.includes('{{')) return node;
    const text = this.render(node.text, node);
    const result = changed(node, { text, value: text, type: 'str' });
    if (isSensitive(node)) markSensitive(result);
    return result;
  }
}

/** A node at the same place, with other content. */
function changed<T extends YamlNode>(node: T, changes: Partial<T>): T {
  return Object.create(node, Object.getOwnPropertyDescriptors(changes)) as T;
}

function isSame(first: ReleaseData, second: ReleaseData): boolean {
  return (
    identityKeys.every((key) => first[key] === second[key]) &&
    [...first.labels].every(([key, value]) => second.labels.get(key) === value)
  );
}
