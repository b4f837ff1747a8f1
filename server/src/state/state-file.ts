// Loads the parts of one state file in order, each with its bases and its values.
import { Unknown } from '../template';
import { isTemplateName } from '../text/paths';
import type { Origin } from '../text/spans';
import { entryOf } from '../yaml';
import type { FileText } from './files';
import { Findings } from './findings';
import { expandIncludes, type Expansions } from './includes';
import { anyKey, presenceOf } from './marks';
import type { Scope, Skip, Written } from './model';
import { defaultEnvironment } from './options';
import { readPart } from './parts';
import { absenceOf, readText, resolveReference } from './references';
import {
  emptySpec,
  hiddenIn,
  listIn,
  mergeDocument,
  mergeLayer,
  mergePart,
  readSpec,
  type Spec,
} from './spec';
import { checkText, encodingFaults, firstLine, splitParts, type Slice } from './text-checks';
import { unknownAt } from './unknowns';
import { findClash } from './values/clash';
import { emptyScope, layerScopes, mergedValues, overrideScope, reparsed } from './values/scope';
import { loadScope } from './values/state-values';
import { writtenItems } from './written';

/** Each part merges all before it, so their number is bounded. */
const mostParts = 2000;
/** A base that is named many times adds its items each time. */
const mostItems = 50_000;

export interface Loaded {
  readonly spec: Spec;
  readonly scope: Scope;
  /** What `.Values` holds from here on: that of the last part. */
  readonly lastScope: Scope;
  readonly skipped?: Skip;
}

export interface Context {
  readonly findings: Findings;
  readonly expansions: Expansions;
  /** From the includer or the command line. It beats all that the file declares. */
  readonly given?: Scope;
  /** What the file starts with, and may override: a base gets that of the part that names it. */
  readonly inherited?: Scope;
  /** Set for a base: the item that names it. */
  readonly base?: Origin;
  readonly isFirstPass?: boolean;
}

export function loadStateFile(context: Context, file: string, content: FileText): Loaded {
  const { findings, given, inherited, base } = context;
  const { environment } = findings.reader.settings;
  checkRawText(findings, file, content);

  const spec = emptySpec();
  let scope = inherited ?? emptyScope(environment);
  let lastScope = scope;
  const mayBeSkipped = () =>
    !base &&
    environment !== defaultEnvironment &&
    !spec.environments.has(environment) &&
    !hiddenIn(spec, 'environments');

  for (const slice of splitParts(content.text)) {
    if (findings.isOverLimit || findings.parts.length >= mostParts) {
      const origin = base ?? { file, start: slice.start, end: slice.start };
      const what = 'parts in a state file and its bases';
      if (!findings.isOverLimit) findings.report(origin, { kind: 'limit', what, limit: mostParts });
      spec.hidden.set(anyKey, unknownAt('fault', origin));
      break;
    }
    const part = loadPart(context, file, slice, reparsed(layerScopes(scope, given)));
    findings.addAll(encodingFaults(part.source, content, 'state'));
    mergePart(spec, part.spec, findings.lostOverrides);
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

function checkRawText(findings: Findings, file: string, content: FileText): void {
  const { isVersion0, rendersYaml } = findings.reader.settings;
  for (const [origin, detail] of checkText(file, content)) {
    const isNew = isVersion0 && detail.kind !== 'no-top-level-key';
    findings.report(origin, detail, isNew ? 'nothing' : 'list');
  }
  const action =
    isVersion0 && !rendersYaml && !isTemplateName(file) && /\{\{.*?(\}\}|$)/m.exec(content.text);
  if (action) {
    const origin = { file, start: action.index, end: action.index + action[0].length };
    findings.report(origin, { kind: 'template-in-plain-yaml', use: 'state' }, 'nothing');
  }
}

function loadPart(context: Context, file: string, slice: Slice, before: Scope) {
  const { isVersion0 } = context.findings.reader.settings;
  const seen = isVersion0 ? scopeOfFirstPass(context, file, slice, before) : before;
  return evaluatePart(context, file, slice, seen, before);
}

/** helmfile 0.x renders a part twice, so that it sees its own values. The first pass forgives all. */
function scopeOfFirstPass(context: Context, file: string, slice: Slice, before: Scope): Scope {
  if (!/^(environments|values|bases):/m.test(slice.text)) return before;
  const { reader, folder } = context.findings;
  const scratch = {
    ...context,
    findings: new Findings(reader, folder),
    expansions: new Map(),
    isFirstPass: true,
  };
  return evaluatePart(scratch, file, slice, before, before).scope;
}

/** `seen` is what its template is given, and `before` what its own values are added to. */
function evaluatePart(context: Context, file: string, slice: Slice, seen: Scope, before: Scope) {
  const { findings, given, base } = context;
  const { source, faults, damage } = readPart(findings, file, slice, seen, {
    lenient: context.isFirstPass,
  });
  findings.parts.push({ ...source, index: slice.index, base, values: mergedValues(seen) });
  findings.addAll(faults);

  const own = emptySpec();
  for (const document of source.documents) {
    const spec = readSpec(document, findings.reader.settings.isVersion0);
    mergeDocument(own, spec, findings.lostOverrides);
  }
  dropLongLists(findings, own);
  if (damage) own.hidden.set(anyKey, damage.unknown);

  const spec = withBases(context, own, before);
  const scope = loadScope(findings, spec, before, given);
  expandIncludes(findings, spec, context.expansions);
  return { source, spec, scope };
}

function withBases(context: Context, own: Spec, scope: Scope): Spec {
  const { findings } = context;
  const paths = writtenItems(listIn(own, 'bases'));
  const key = own.lists.get('bases')?.key;
  const unlisted = own.hidden.get('bases');
  if (unlisted) own.hidden.set(anyKey, unlisted);
  if (!key) return own;
  if (context.base) {
    findings.report(key.origin, { kind: 'nested-base' });
    own.hidden.set(anyKey, unknownAt('fault', key.origin));
    return own;
  }

  const spec = emptySpec();
  let merged: Scope | undefined;
  for (const path of paths) {
    if (findings.isOverLimit) break;
    const presence = presenceOf(path.node);
    const layer = findings.under(presence, () => loadBase(context, path, scope));
    if (!(layer instanceof Unknown)) {
      mergeLayer(spec, layer.spec, findings.lostOverrides);
      dropLongLists(findings, spec);
      const clash = merged && !presence ? findClash(merged, layer.scope) : undefined;
      if (clash)
        findings.report(clash.origin ?? path.origin, {
          kind: 'bases-clash',
          key: clash.key,
          earlier: clash.earlier,
        });
      merged = merged ? overrideScope(merged, layer.scope) : layer.scope;
    }
    const unknown = layer instanceof Unknown ? layer : presence;
    if (unknown) spec.hidden.set(anyKey, unknown).set('bases', unknown);
  }
  mergeLayer(spec, own, findings.lostOverrides);
  return spec;
}

function dropLongLists(findings: Findings, spec: Spec): void {
  for (const [name, { key, items }] of spec.lists) {
    if (items.length <= mostItems) continue;
    findings.report(key.origin, { kind: 'limit', what: `items in \`${name}\``, limit: mostItems });
    spec.lists.delete(name);
    spec.hidden.set(anyKey, unknownAt('fault', key.origin));
  }
}

function loadBase(context: Context, path: Written<string>, inherited: Scope): Loaded | Unknown {
  const { findings } = context;
  const reference = resolveReference(findings, 'base', path);
  const [file] = reference.files;
  if (file === undefined) return absenceOf(reference) ?? unknownAt('fault', path.origin);
  const content = readText(findings, file, path.origin);
  if (content instanceof Unknown) return content;
  return loadStateFile(
    { ...context, given: undefined, inherited, base: path.origin },
    file,
    content,
  );
}
