// Release templating: the pass that helmfile makes over certain fields of every release.
import { hasActions, toYaml, type Unknown } from '../../template';
import { changed, entryOf, parseYaml, type YamlNode, type YamlScalar } from '../../yaml';
import {
  isNull,
  itemsOf,
  textOf,
  WrittenText,
  type SetEntry,
  type ValuesEntry,
  type Written,
} from '../model';
import { isSensitive, markSensitive, unknownConditionOnItem } from '../model/marks';
import { valuesEntry } from '../model/spec';
import { readBool } from '../schema';
import type { LoadNotes } from '../sources/load-notes';
import { documentValues, inlineValues } from '../values/convert';
import type { FieldRenderer, ReleaseStage } from './field-renderer';
import type { DeclaredRelease } from './inherit';

const setKeys = ['setTemplate', 'set', 'setString'];

/**
 * Renders the fields that are no part of `.Release`. They see `.Release` as it is once it has
 * stopped changing.
 */
export class SecondPass {
  constructor(
    private readonly notes: LoadNotes,
    private readonly renderer: FieldRenderer,
    private readonly declared: DeclaredRelease,
    private readonly view: ReleaseStage,
  ) {}

  strings(key: string): Written<string>[] {
    if (!this.declared.lists.has(key)) return [];
    return this.list(key)
      .map((item) => this.string(item))
      .filter((text) => text !== undefined);
  }

  /**
   * The items of `values` or `secrets`. helmfile renders their paths, but not their inline maps.
   */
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
    if (!setKeys.some((key) => this.declared.lists.has(key))) return [];
    return setKeys.flatMap((key) => {
      const read = (node: YamlNode | undefined) => this.string(node, key === 'setTemplate');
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

  /** Renders a field such as `installedTemplate`, and reads the result as a YAML boolean. */
  boolean(key: string): boolean | Unknown | undefined {
    const written = this.string(this.declared.fields.get(key)?.value);
    if (!written || written.unknown) return written?.unknown;
    const [node] = parseYaml(written.value, () => written.origin).documents;
    const value = node && !isNull(node) ? readBool(node) : false;
    if (value === undefined) this.notes.report(written.origin, { kind: 'not-a-boolean', key });
    return value ?? true;
  }

  /**
   * Reports a key of an inline map that is not a string. helmfile looks only at the map's own keys
   * here, unless its YAML library is v2.
   */
  private checkKeys(item: YamlNode): void {
    if (item.kind === 'map' && this.notes.reader.settings.yamlLibrary === 'v2') {
      this.notes.addAll(inlineValues(item, 'state-values').faults);
    }
    const key =
      item.kind === 'map' ? item.entries.find(({ key }) => key.type !== 'str')?.key : undefined;
    if (key) this.notes.report(key.origin, { kind: 'values-key-not-a-string', key: key.text });
  }

  private list(key: string): readonly YamlNode[] {
    return this.declared.lists.get(key) ?? [];
  }

  private string(node: YamlNode | undefined, isTemplate = true): Written<string> | undefined {
    const text = textOf(node);
    if (!node || text === undefined) return undefined;
    return new WrittenText(isTemplate ? this.render(text, node) : text, node);
  }

  private entry(item: YamlNode): ValuesEntry {
    const path = item.kind === 'scalar' && item.type === 'str' && this.string(item);
    return path ? { kind: 'path', path } : valuesEntry(item);
  }

  private render(text: string, node: YamlNode): string {
    return this.notes.under(unknownConditionOnItem(node), () =>
      this.renderer.render(text, node, this.view),
    );
  }

  /**
   * helmfile prints the map as YAML, renders that and parses it again. Going scalar by scalar gives
   * the same and keeps positions, unless a block or a variable spans several of them.
   */
  private inlineMap(node: YamlNode): YamlNode {
    this.notes.addAll(documentValues(node, 'state-values').faults);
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
    if (!hasActions(node.text)) return node;
    const text = this.render(node.text, node);
    const result = changed(node, { text, value: text, type: 'str' });
    if (isSensitive(node)) markSensitive(result);
    return result;
  }
}
