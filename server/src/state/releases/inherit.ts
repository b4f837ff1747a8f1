// Merges a release's own item over the templates that it inherits.
import type { Unknown } from '../../template';
import { entryOf, type YamlEntry, type YamlNode } from '../../yaml';
import {
  fieldOf,
  isNull,
  itemsOf,
  writtenItems,
  writtenKey,
  WrittenText,
  type ReleaseTemplate,
  type Written,
} from '../model';
import {
  anyKey,
  hasUnknownContent,
  unknownContentOf,
  unknownConditionOnItem,
  unknownAt,
} from '../model/marks';
import { unknownContentIn, isZero, listIn, type Spec } from '../model/spec';
import { inheritExceptions, recordAt } from '../schema';
import type { LoadNotes } from '../sources/load-notes';

export interface DeclaredRelease {
  readonly fields: Map<string, YamlEntry>;
  readonly lists: Map<string, readonly YamlNode[]>;
  readonly labels: Map<string, YamlEntry>;
  /** Whether it took fields from any template. */
  hasTemplate: boolean;
  /** The keys that may hold more than we can see, each with the reason. `anyKey` stands for all. */
  readonly unknownContent: Map<string, Unknown>;
  /** For each field, the template that first set it. */
  readonly owners: Map<string, ReleaseTemplate>;
}

interface Reference {
  readonly name: Written<string>;
  readonly except: readonly Written<string>[];
}

/**
 * helmfile holds these fields behind a pointer, and writes an override through it. That changes the
 * template itself, for every later release.
 */
export const sharedFields = new Set(
  `installed wait waitForJobs verify devel force atomic cleanupOnFail createNamespace timeout
   historyMax cascade deleteWait deleteTimeout missingFileHandler postRenderer installedTemplate
   waitTemplate verifyTemplate conditionTemplate`.split(/\s+/),
);

/**
 * The keys from whose absence something is concluded, so it matters whether they have unknown
 * content.
 */
const watchedKeys = [
  anyKey,
  'inherit',
  'name',
  'namespace',
  'chart',
  'version',
  'kubeContext',
  'labels',
  'needs',
  'condition',
  'installed',
  'values',
];

/**
 * The most templates that one release may inherit. A template may name another twice, which doubles
 * the work at each level.
 */
const mostMerges = 100;

const releaseRecord = recordAt(['releases', 0]);

export class Inheritance {
  readonly templates: ReadonlyMap<string, ReleaseTemplate>;
  private readonly defaults: readonly Written<string>[];
  private readonly overwritten = new Map<ReleaseTemplate, Map<string, YamlEntry>>();
  private merges = 0;
  private isOverLimit = false;

  constructor(
    private readonly notes: LoadNotes,
    private readonly spec: Spec,
  ) {
    this.templates = new Map(
      [...spec.templates].map(([name, entry]) => [
        name,
        { name: writtenKey(entry), node: entry.value },
      ]),
    );
    this.defaults = writtenItems(listIn(spec, 'defaultInherit')).map((name) =>
      name.unknown ? name : new WrittenText(name.value.trim(), name.node),
    );
  }

  resolve(node: YamlNode): DeclaredRelease {
    this.merges = 0;
    const declared = this.merged(node, this.withDefaults(referencesOf(node)), []);
    const unknownContent = this.spec.unknownContent.get('defaultInherit');
    if (unknownContent) declared.unknownContent.set(anyKey, unknownContent);
    // A broken line under `templates` may have cost a template its chart.
    const brokenSyntax = declared.hasTemplate ? this.spec.unknownContent.get(anyKey) : undefined;
    if (brokenSyntax?.failed) declared.unknownContent.set('chart', brokenSyntax);
    return declared;
  }

  private withDefaults(own: Reference[]): Reference[] {
    if (this.defaults.length === 0) return own;
    const named = own.filter(({ name }) => name.value.trim() !== '');
    const seen = new Set(['', ...named.map(({ name }) => name.value.trim())]);
    const added = this.defaults.filter(({ value }) => !seen.has(value) && seen.add(value));
    return [...added.map((name) => ({ name, except: [] })), ...named];
  }

  private merged(
    node: YamlNode,
    references: Reference[],
    path: ReleaseTemplate[],
  ): DeclaredRelease {
    const own = this.read(node, path.at(-1));
    // An entry without a name makes helmfile drop all the others.
    if (references.length === 0 || references.some(({ name }) => name.value === '')) return own;
    let merged: DeclaredRelease | undefined;
    for (const reference of references) {
      const layer = this.inherited(reference, path);
      if (merged) this.merge(merged, layer);
      merged ??= layer;
    }
    if (merged) this.merge(merged, own);
    return merged ?? own;
  }

  private inherited({ name, except }: Reference, path: ReleaseTemplate[]): DeclaredRelease {
    const template = this.templates.get(name.value);
    const unknown = name.unknown ?? this.checkInheritable(name, template, path);
    if (unknown || !template) {
      const nothing = blank();
      nothing.unknownContent.set(anyKey, unknown ?? unknownAt('fault', name.origin));
      return nothing;
    }

    const declared = this.merged(template.node, referencesOf(template.node), [...path, template]);
    declared.hasTemplate = true;
    for (const exception of except) {
      this.notes.checkChoice('except', exception, inheritExceptions);
      if (exception.value === 'labels') declared.labels.clear();
      else if (inheritExceptions.includes(exception.value)) declared.lists.delete(exception.value);
    }
    return declared;
  }

  /**
   * Undefined if the template can be inherited. Otherwise it reports why not, and gives the unknown
   * that stands for its fields.
   */
  private checkInheritable(
    name: Written<string>,
    template: ReleaseTemplate | undefined,
    path: ReleaseTemplate[],
  ) {
    if (!template) {
      const unknownContent = unknownContentIn(this.spec, 'templates');
      if (unknownContent) return unknownContent;
      const known = [...this.templates.keys()];
      this.notes.report(name.origin, { kind: 'unknown-template', name: name.value, known });
    } else if (path.includes(template)) {
      const names = [...path.slice(path.indexOf(template)), template].map(
        (each) => each.name.value,
      );
      this.notes.report(name.origin, { kind: 'inherit-cycle', names });
    } else if (!this.isOverLimit && ++this.merges > mostMerges) {
      this.isOverLimit = true;
      const what = 'templates that one release inherits';
      this.notes.report(name.origin, { kind: 'limit', what, limit: mostMerges });
    } else if (!this.isOverLimit) return undefined;
    return unknownAt('fault', name.origin);
  }

  private read(node: YamlNode, template: ReleaseTemplate | undefined): DeclaredRelease {
    const declared = blank();
    const { fields, lists, labels, unknownContent, owners } = declared;
    for (const entry of node.kind === 'map' ? node.entries : []) {
      const { value } = entry;
      const key = entry.key.text;
      if (value.kind === 'list') {
        if (key !== 'inherit') lists.set(key, value.items);
      } else if (value.kind === 'scalar') {
        if (!isNull(value)) fields.set(key, entry);
      } else if (key === 'labels') {
        for (const label of value.entries)
          if (!isNull(label.key)) labels.set(label.key.text, label);
      }
    }
    if (hasUnknownContent(node)) {
      for (const key of watchedKeys) {
        const unknown = unknownContentOf(node, key);
        if (unknown) unknownContent.set(key === 'inherit' ? anyKey : key, unknown);
      }
    }
    if (template) {
      for (const [key, entry] of this.overwritten.get(template) ?? []) fields.set(key, entry);
      for (const key of fields.keys()) if (sharedFields.has(key)) owners.set(key, template);
    }
    return declared;
  }

  private merge(merged: DeclaredRelease, later: DeclaredRelease): void {
    this.mergeFields(merged, later);
    for (const [key, items] of later.lists) {
      merged.lists.set(key, [...(merged.lists.get(key) ?? []), ...items]);
    }
    for (const [key, label] of later.labels) merged.labels.set(key, label);
    for (const [key, unknown] of later.unknownContent) merged.unknownContent.set(key, unknown);
    merged.hasTemplate ||= later.hasTemplate;
  }

  private mergeFields(merged: DeclaredRelease, later: DeclaredRelease): void {
    for (const [key, entry] of later.fields) {
      const earlier = merged.fields.get(key);
      if (!earlier) {
        merged.fields.set(key, entry);
        const owner = later.owners.get(key);
        if (owner) merged.owners.set(key, owner);
      } else if (!isZero(entry, releaseRecord)) {
        merged.fields.set(key, entry);
        const first = merged.owners.get(key);
        if (!first) continue;
        const changes = this.overwritten.get(first) ?? new Map<string, YamlEntry>();
        this.overwritten.set(first, changes.set(key, entry));
      } else if (!isZero(earlier, releaseRecord)) {
        const places = { origin: entry.value.origin, winner: earlier.value.origin };
        this.notes.lostOverrides.push({ kind: 'zero-value', over: 'template', key, ...places });
      }
    }
  }
}

function referencesOf(node: YamlNode): Reference[] {
  const value = entryOf(node, 'inherit')?.value;
  if (!value || value.kind === 'scalar') return [];
  return (value.kind === 'list' ? value.items : [value]).flatMap((item) => {
    if (isNull(item)) return [];
    const unknown = unknownConditionOnItem(item) ?? unknownContentOf(item, 'template');
    const written = fieldOf(item, 'template');
    const name =
      written && !unknown
        ? written
        : new WrittenText(unknown?.placeholder() ?? '', written?.node ?? item);
    return item.kind === 'map' || unknown
      ? [{ name, except: writtenItems(itemsOf(item, 'except')) }]
      : [];
  });
}

function blank(): DeclaredRelease {
  return {
    fields: new Map(),
    lists: new Map(),
    labels: new Map(),
    hasTemplate: false,
    unknownContent: new Map(),
    owners: new Map(),
  };
}
