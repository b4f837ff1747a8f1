// Builds the release that helmfile would act on from an item of `releases`.
import type { UnknownField } from '../../../../common/src/protocol';
import { Unknown, unknownInText } from '../../template';
import type { Origin } from '../../text/spans';
import { entryOf, type YamlEntry, type YamlNode } from '../../yaml';
import {
  effective,
  fieldOf,
  itemsOf,
  textOf,
  writtenItems,
  writtenValue,
  type Effective,
  type LoadedHook,
  type LoadedRelease,
} from '../model';
import { unknownConditionOnEntry, unknownConditionOnItem } from '../model/marks';
import { unknownContentIn } from '../model/spec';
import { readBool, updateStrategies } from '../schema';
import type { LoadNotes } from '../sources/load-notes';
import { isEnabled } from './condition';
import type { FieldRenderer } from './field-renderer';
import { renderIdentity, type IdentityKey } from './identity';
import { type DeclaredRelease, type Inheritance } from './inherit';
import { labelsOf, unknownAmong } from './labels';
import type { Lock } from './lock';
import { releaseId, type UnresolvedRelease } from './needs';
import { SecondPass } from './second-pass';

/** What all releases of a state share. */
export interface ReleaseContext {
  readonly notes: LoadNotes;
  readonly inheritance: Inheritance;
  readonly renderer: FieldRenderer;
  readonly lock: Lock;
  readonly commonLabels: ReadonlyMap<string, YamlEntry>;
  /** Why there may be more common labels. */
  readonly unknownLabels: Unknown | undefined;
  /**
   * The namespace and context that override those of all releases, from a flag or a top-level key.
   */
  readonly namespace: Effective;
  readonly kubeContext: Effective;
  /** The context of `helmDefaults`, and that of the environment. */
  readonly defaultContext: Effective;
  readonly environmentContext: Effective;
  /** The unknown condition that the whole state file stands under, if there is one. */
  readonly unknownCondition: Unknown | undefined;
  /** Gives a release its key. */
  readonly keyFor: (id: string) => string;
}

export function buildRelease(context: ReleaseContext, node: YamlNode): UnresolvedRelease {
  const { notes, renderer, commonLabels } = context;
  const declared = context.inheritance.resolve(node);
  const { fields } = declared;

  const written = effective(
    textOf(fields.get('kubeContext')?.value) ??
      unknownContentIn(declared, 'kubeContext')?.placeholder(),
    fields.get('kubeContext'),
  );
  const ownContext = firstSet(written, context.defaultContext);
  const labelEntries =
    commonLabels.size > 0 ? new Map([...declared.labels, ...commonLabels]) : declared.labels;
  const { view, isSettled } = renderIdentity(renderer, node, declared, labelEntries, ownContext);
  const field = (key: IdentityKey) => effective(view.release[key], fields.get(key));

  const name = field('name');
  const chart = field('chart');
  const namespace = firstSet(context.namespace, field('namespace'));
  const idContext = firstSet(context.kubeContext, ownContext);
  const kubeContext = firstSet(idContext, context.environmentContext);
  const writtenVersion = field('version');
  const pinned = context.lock.pin(chart, writtenVersion);
  const version = pinned ?? writtenVersion;
  const { labels, ownLabels } = labelsOf(notes, {
    own: declared.labels,
    common: commonLabels,
    rendered: view.release.labels,
    unknownContent: unknownContentIn(declared, 'labels') ?? context.unknownLabels,
    name,
    namespace,
    chart,
  });

  const pass = new SecondPass(notes, renderer, declared, view);
  const { enabled, installed, condition } = switchesOf(context, declared, pass);
  const writtenNeeds = pass.strings('needs');
  // Nothing here depends on the result, but a fault in it fails the load.
  pass.strings('postRendererArgs');

  const unknowns = unknownsOf({
    presence: unknownConditionOnItem(node) ?? context.unknownCondition,
    name: name.unknown,
    namespace: namespace.unknown,
    kubeContext: kubeContext.unknown,
    chart: chart.unknown,
    version: version.unknown,
    labels: unknownAmong(labels),
    needs:
      unknownContentIn(declared, 'needs') ??
      writtenNeeds.map((need) => need.unknown ?? unknownConditionOnItem(need.node)).find(Boolean),
    enabled,
    installed,
  });

  const id = releaseId(idContext.value, namespace.value, name.value);
  const release: UnresolvedRelease['release'] = {
    key: context.keyFor(id),
    id,
    node,
    declaration: declarationOf(node),
    fields,
    lists: declared.lists,
    name,
    namespace,
    chart,
    version,
    writtenVersion,
    idContext,
    kubeContext,
    labels,
    ownLabels,
    condition,
    enabled: enabled !== false,
    installed: installed !== false,
    needs: [],
    values: compact(pass.templatedValues().concat(pass.entries('values'))),
    secrets: compact(pass.entries('secrets')),
    set: compact(pass.setEntries()),
    hooks: compact(readHooks(declared.lists.get('hooks'))),
    renderedFields: compact(view.renders),
    unknowns,
  };
  check(context, release, { isSettled, isPinned: pinned !== undefined });
  return { release, written: writtenNeeds };
}

function unknownsOf(
  fields: Record<UnknownField, Unknown | boolean | undefined>,
): LoadedRelease['unknowns'] {
  const unknowns = [];
  for (const key in fields) {
    const unknown = fields[key as UnknownField];
    if (unknown instanceof Unknown) unknowns.push({ field: key as UnknownField, unknown });
  }
  return compact(unknowns);
}

function firstSet(first: Effective, second: Effective): Effective {
  return first.value === '' ? second : first;
}

function switchesOf(
  { notes, renderer }: ReleaseContext,
  declared: DeclaredRelease,
  pass: SecondPass,
) {
  const { fields } = declared;
  const absent = (key: string) => (fields.has(key) ? undefined : unknownContentIn(declared, key));
  const condition = writtenValue(fields.get('condition'));
  const installed = fields.get('installed')?.value;
  pass.boolean('waitTemplate');
  pass.boolean('verifyTemplate');
  return {
    condition,
    enabled:
      pass.boolean('conditionTemplate') ??
      absent('condition') ??
      isEnabled(notes, condition, renderer.values),
    installed:
      pass.boolean('installedTemplate') ??
      (installed &&
        (unknownConditionOnEntry(installed) ?? unknownInText(textOf(installed) ?? ''))) ??
      absent('installed') ??
      readBool(installed) ??
      true,
  };
}

function declarationOf(node: YamlNode): Origin {
  const name = entryOf(node, 'name');
  if (name && !name.merged && name.value.end > name.value.start) {
    const { origin } = name.value;
    // A name that a partial or a values file supplies is written far from the item.
    if (
      origin.file === name.key.origin.file &&
      origin.start >= name.key.origin.end &&
      origin.via?.length === name.key.origin.via?.length
    )
      return origin;
    return name.key.origin;
  }
  const first = node.kind === 'map' ? node.entries.find((entry) => !entry.merged) : undefined;
  return (first?.key ?? node).origin;
}

function check(
  { notes, lock }: ReleaseContext,
  release: LoadedRelease,
  { isSettled, isPinned }: { isSettled: boolean; isPinned: boolean },
): void {
  const { declaration, name, chart, version } = release;
  if (!isSettled) notes.report(declaration, { kind: 'recursive-fields', release: name.value });
  if (chart.value === '') {
    notes.report(chart.origin ?? declaration, { kind: 'missing-chart', release: name.value });
  }
  if (!isPinned && lock.file) {
    const detail = { release, lockFile: lock.file, chart: chart.value, version: version.value };
    const origin = version.origin ?? chart.origin ?? declaration;
    notes.report(origin, { kind: 'not-locked', ...detail });
  }
  // helmfile checks `updateStrategy` while it parses the release, so an inherited one is not looked
  // at.
  const strategy = release.fields.has('updateStrategy') && fieldOf(release.node, 'updateStrategy');
  if (strategy && strategy.value) notes.checkChoice('updateStrategy', strategy, updateStrategies);
}

export function readHooks(items: readonly YamlNode[] = []): LoadedHook[] {
  return items
    .filter((node) => node.kind === 'map')
    .map((node) => ({
      node,
      events: writtenItems(itemsOf(node, 'events')),
      command: fieldOf(node, 'command'),
      args: writtenItems(itemsOf(node, 'args')),
    }));
}

const none: readonly never[] = [];

/**
 * Copies a list so that it takes no more memory than it needs. One that grew item by item has room
 * for sixteen more, and every release holds a dozen lists, most of them empty.
 */
export function compact<T>(items: readonly T[]): readonly T[] {
  return items.length === 0 ? none : items.slice();
}
