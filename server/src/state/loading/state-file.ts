// Loads the parts of one state file in order, each with its bases and its values.
import { firstActions, Unknown } from '../../template';
import { isTemplateName } from '../../text/paths';
import type { Origin } from '../../text/spans';
import { entryOf, type YamlEntry } from '../../yaml';
import {
  writtenItems,
  type EnvironmentScope,
  type FileText,
  type Skip,
  type Written,
} from '../model';
import { anyKey, unknownConditionOnItem, unknownAt } from '../model/marks';
import { defaultEnvironment } from '../model/options';
import { emptySpec, unknownContentIn, listIn, readSpec, type Spec } from '../model/spec';
import { LoadNotes } from '../sources/load-notes';
import {
  checkText,
  encodingFaults,
  firstLine,
  splitParts,
  type PartText,
} from '../sources/raw-text';
import { unknownContentOfPath, readText, resolveReference } from '../sources/references';
import { emptyScope, findClash, layerScopes, overrideScope, reparsed } from '../values/scope';
import { expandIncludes, type Expansions } from './includes';
import { mergeDocument, mergeLayer, mergePart } from './merge-specs';
import { readPart } from './parts';
import { loadScope } from './state-values';

/**
 * The most parts in a state file and its bases. Each is merged with all before it, so the work
 * grows with their square.
 */
const mostParts = 2000;
/** The most items in one list. A base that is named many times adds its items each time. */
const mostItems = 50_000;

export interface LoadedFile {
  readonly spec: Spec;
  readonly scope: EnvironmentScope;
  /** The scope of the last part, which is what `.Values` holds for the releases. */
  readonly lastScope: EnvironmentScope;
  readonly skipped?: Skip;
}

interface StateFileContext {
  readonly notes: LoadNotes;
  readonly expansions: Expansions;
  /**
   * The values from the includer or the command line. They are laid over the file's own before each
   * part, so only what the last part declares can beat them.
   */
  readonly given?: EnvironmentScope;
  /**
   * The values that the file starts with, and may override. A base gets those of the part that
   * names it.
   */
  readonly inherited?: EnvironmentScope;
  /** Set for a base: the item that names it. */
  readonly base?: Origin;
  readonly isFirstPass?: boolean;
  /** Set where nothing comes before: no earlier part, and no given values. A base gets its part's. */
  readonly isFirst?: boolean;
}

export function loadStateFile(
  context: StateFileContext,
  file: string,
  content: FileText,
): LoadedFile {
  const { notes, given, inherited, base } = context;
  const { environment } = notes.reader.settings;
  checkRawText(notes, file, content);

  const spec = emptySpec();
  let scope = inherited ?? emptyScope(notes.reader.settings);
  let lastScope = scope;
  const mayBeSkipped = () =>
    !base &&
    environment !== defaultEnvironment &&
    !spec.environments.has(environment) &&
    !unknownContentIn(spec, 'environments');

  for (const slice of splitParts(content.text)) {
    if (notes.isOverLimit || notes.parts.length >= mostParts) {
      const origin = base ?? { file, start: slice.start, end: slice.start };
      const what = 'parts in a state file and its bases';
      if (!notes.isOverLimit) notes.report(origin, { kind: 'limit', what, limit: mostParts });
      spec.unknownContent.set(anyKey, unknownAt('fault', origin));
      break;
    }
    const isFirst = slice.index === 0 && (context.isFirst ?? !(given ?? inherited));
    const part = loadPart(
      { ...context, isFirst },
      file,
      slice,
      reparsed(layerScopes(scope, given)),
    );
    notes.addAll(encodingFaults(part.source, content, 'state'));
    mergePart(spec, part.spec, notes);
    lastScope = part.scope;
    scope = slice.index === 0 ? part.scope : overrideScope(scope, part.scope);

    const [first] = spec.environments.values();
    if (first && mayBeSkipped()) {
      const { origin } = entryOf(part.source.documents[0], 'environments')?.key ?? first.name;
      return { spec, scope, lastScope, skipped: { reason: 'environment-undefined', origin } };
    }
  }
  if (!mayBeSkipped() || given || inherited) return { spec, scope, lastScope };
  const origin = firstLine(file, content.text);
  return { spec, scope, lastScope, skipped: { reason: 'no-environments', origin } };
}

function checkRawText(notes: LoadNotes, file: string, content: FileText): void {
  const { isVersion0, rendersYaml } = notes.reader.settings;
  for (const [origin, detail] of checkText(file, content)) {
    const isNew = isVersion0 && detail.kind !== 'no-top-level-key';
    notes.report(origin, detail, isNew ? 'nothing' : 'list');
  }
  const [action] =
    isVersion0 && !rendersYaml && !isTemplateName(file) ? firstActions(content.text) : [];
  if (action) {
    const origin = { file, start: action.start, end: action.end };
    notes.report(origin, { kind: 'template-in-plain-yaml', use: 'state' }, 'nothing');
  }
}

/**
 * helmfile 0.x renders a part twice, so that it sees its own values. The first pass forgives a
 * template anything, and gives nothing if its output does not load, as where it names bases.
 */
function loadPart(
  context: StateFileContext,
  file: string,
  slice: PartText,
  before: EnvironmentScope,
) {
  const { reader, folder } = context.notes;
  let seen = before;
  if (reader.settings.isVersion0 && /^(environments|values):/m.test(slice.text)) {
    const notes = new LoadNotes(reader, folder);
    const scratch = { ...context, notes, expansions: new Map(), isFirstPass: true };
    const { spec, scope } = evaluatePart(scratch, file, slice, before, before);
    if (!spec.lists.has('bases'))
      seen = reparsed(layerScopes(layerScopes(before, scope), context.given));
  }
  return evaluatePart(context, file, slice, seen, before);
}

/**
 * Loads one part. `seen` is what its template is given, and `before` is what its own values are
 * added to.
 */
function evaluatePart(
  context: StateFileContext,
  file: string,
  slice: PartText,
  seen: EnvironmentScope,
  before: EnvironmentScope,
) {
  const { notes, given, base } = context;
  const { source, faults, brokenSyntax } = readPart(notes, file, slice, seen, {
    lenient: context.isFirstPass,
  });
  notes.parts.push({ ...source, base });
  notes.addAll(faults);

  const own = emptySpec();
  for (const document of source.documents) {
    const spec = readSpec(document, notes.reader.settings);
    mergeDocument(own, spec, notes);
  }
  dropLongLists(notes, own);
  if (brokenSyntax) own.unknownContent.set(anyKey, brokenSyntax.unknown);

  const spec = withBases(context, own, before);
  const scope = loadScope(notes, spec, before, {
    given: notes.reader.settings.isV1Mode ? given : undefined,
    isFirst: context.isFirst,
  });
  expandIncludes(notes, spec, context.expansions);
  return { source, spec, scope };
}

function withBases(context: StateFileContext, own: Spec, scope: EnvironmentScope): Spec {
  const { notes } = context;
  const paths = writtenItems(listIn(own, 'bases'));
  const key = own.lists.get('bases')?.key;
  const unlisted = own.unknownContent.get('bases');
  if (unlisted) own.unknownContent.set(anyKey, unlisted);
  if (!key) return own;
  if (context.base) {
    notes.report(key.origin, { kind: 'nested-base' });
    own.unknownContent.set(anyKey, unknownAt('fault', key.origin));
    return own;
  }

  const spec = emptySpec();
  const { lastBaseWins } = notes.reader.settings.has;
  let merged: EnvironmentScope | undefined;
  let firstBinary: YamlEntry | undefined;
  for (const path of paths) {
    if (notes.isOverLimit) break;
    const unknownCondition = unknownConditionOnItem(path.node);
    const layer = notes.under(unknownCondition, () => loadBase(context, path, scope));
    if (!(layer instanceof Unknown)) {
      mergeLayer(spec, layer.spec, notes);
      dropLongLists(notes, spec);
      const clash = merged && !unknownCondition ? findClash(merged, layer.scope) : undefined;
      if (clash) notes.report(clash.origin ?? path.origin, clash.detail);
      if (!merged) [merged, firstBinary] = [layer.scope, layer.spec.fields.get('helmBinary')];
      else if (lastBaseWins) merged = overrideScope(merged, layer.scope);
      else merged = overrideScope(layer.scope, merged);
    }
    const unknown = layer instanceof Unknown ? layer : unknownCondition;
    if (unknown) spec.unknownContent.set(anyKey, unknown).set('bases', unknown);
  }
  mergeLayer(spec, own, notes);
  // Where the first wins, so does the default that helmfile has given to the first base.
  if (!lastBaseWins && merged && !firstBinary) spec.fields.delete('helmBinary');
  return spec;
}

function dropLongLists(notes: LoadNotes, spec: Spec): void {
  for (const [name, { key, items }] of spec.lists) {
    if (items.length <= mostItems) continue;
    notes.report(key.origin, { kind: 'limit', what: `items in \`${name}\``, limit: mostItems });
    spec.lists.delete(name);
    spec.unknownContent.set(anyKey, unknownAt('fault', key.origin));
  }
}

function loadBase(
  context: StateFileContext,
  path: Written<string>,
  inherited: EnvironmentScope,
): LoadedFile | Unknown {
  const { notes } = context;
  const reference = resolveReference(notes, 'base', path);
  const [file] = reference.files;
  if (file === undefined) return unknownContentOfPath(reference) ?? unknownAt('fault', path.origin);
  const content = readText(notes, file, path.origin);
  if (content instanceof Unknown) return content;
  const baseContext = { ...context, given: undefined, inherited, base: path.origin };
  return loadStateFile(baseContext, file, content);
}
