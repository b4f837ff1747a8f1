// Go to Definition and Find References: says what the name at the cursor stands for, and finds
// every other place that stands for the same.
import { distinctBy } from '../../../../common/src/collections';
import { hasFileReference } from '../../state';
import { actionAt, cursorAt, isAt, touches, type Cursor } from '../../syntax';
import { placeKey, spanIn, type Span } from '../../text/spans';
import { definitionsOf, knownKeyAt, readersAt } from '../chart-values/keys';
import type { Document } from '../documents/document';
import { keyPatterns } from '../documents/key-patterns';
import { unquoted } from '../documents/places';
import { filesOf, loadsOf, statesIn, statesOf, type LoadedState } from '../documents/usages';
import { localReferences } from './local';
import {
  defineReferences,
  repositoryReferences,
  templateReferences,
  templateUses,
  type Reference,
  type ReferenceFinder,
} from './names';
import { pathReferences } from './paths';
import { releaseNames, releaseReferences } from './releases';
import { stateValueReferences } from './state-values';

const finders = {
  release: releaseReferences,
  template: templateReferences,
  define: defineReferences,
  repository: repositoryReferences,
  value: stateValueReferences,
  path: pathReferences,
} satisfies Record<string, ReferenceFinder>;

type Kind = keyof typeof finders | 'local';

export interface Mention {
  readonly kind: Kind;
  /** What the cursor is on. */
  readonly reference: Reference;
}

/**
 * The name at an offset, and what it stands for. A declaration counts as a mention of itself. Other
 * environments are asked only where the selected one has no answer.
 */
export function mentionAt(document: Document, offset: number): Mention | undefined {
  const local = localReferences(document);
  const localTarget = local.flatMap(({ targets }) => targets).find((t) => touches(t, offset));
  if (localTarget) return declaring('local', localTarget);
  const { syntax, snapshot } = document;
  const define = syntax.template.definitions.find(({ name }) => touches(name, offset));
  if (define) return declaring('define', unquoted(snapshot, define.name));

  const cursor = cursorAt(syntax.parts, syntax.masked, offset);
  const inAction = actionAt(syntax.actions, offset) !== undefined;
  const kinds: (keyof typeof finders)[] = inAction ? ['value', 'define', 'path'] : [];
  if (cursor?.in === 'value' && document.role === 'state') kinds.push(...kindsUsedAt(cursor));
  if (cursor?.in === 'value' && hasFileReference(document.text)) kinds.push('value', 'path');
  const found = pick('local', local, document, offset) ?? referenceAt(document, offset, kinds);
  const declared = cursor && kindDeclaredAt(document, cursor);
  return found ?? (declared && declaring(declared, spanIn(document, cursor.word)));
}

/**
 * Finds all declarations of and references to a name, in every environment and in every entry that
 * shares a file with this one.
 */
export function occurrencesOf(document: Document, { kind, reference }: Mention) {
  const all = (
    kind === 'local'
      ? localReferences(document)
      : relatedStates(document, reference).flatMap((loaded) =>
          finders[kind](document.snapshot, loaded),
        )
  ).filter(({ targets }) => targets.length > 0);

  // One reference can mean one declaration in one environment and another in the next. Such
  // declarations are joined as one symbol.
  const declarations = new Map(reference.targets.map((target) => [placeKey(target), target]));
  const means = ({ targets }: Reference) => targets.some((t) => declarations.has(placeKey(t)));
  const joins = kind !== 'path';
  for (let size = 0; joins && size !== declarations.size;) {
    size = declarations.size;
    const meaning = new Set(all.filter(means).map(({ span }) => placeKey(span)));
    for (const { span, targets, ambiguous } of all) {
      if (ambiguous || !meaning.has(placeKey(span))) continue;
      for (const target of targets) declarations.set(placeKey(target), target);
    }
  }
  return { declarations: [...declarations.values()], references: all.filter(means) };
}

function relatedStates(document: Document, { targets }: Reference): LoadedState[] {
  const own = statesOf(document, 'selected').flatMap(({ state }) => filesOf(state));
  const files = new Set([document.file, ...own, ...targets.map(({ file }) => file)]);
  const entries = [...files].flatMap((file) => document.snapshot.entriesOf(file));
  const distinct = distinctBy(entries, ({ file }) => file);
  return statesIn(loadsOf(distinct, 'all'));
}

function referenceAt(document: Document, offset: number, kinds: (keyof typeof finders)[]) {
  if (kinds.length === 0) return undefined;
  for (const environments of ['selected', 'all'] as const) {
    const states = statesOf(document, environments);
    for (const kind of kinds) {
      const found = states.flatMap((one) => finders[kind](document.snapshot, one, document.file));
      const mention = pick(kind, found, document, offset);
      if (mention) return mention;
    }
  }
  return undefined;
}

/** Joins what the references at an offset mean, since a file can be read several times. */
function pick(
  kind: Kind,
  all: Reference[],
  { file }: Document,
  offset: number,
): Mention | undefined {
  const here = all.filter(
    ({ span, whole = span, targets }) =>
      span.file === file && touches(whole, offset) && targets.length > 0,
  );
  const [first] = here;
  if (!first) return undefined;
  const same = here.filter(({ span }) => span.start === first.span.start);
  const targets = distinctBy(
    same.flatMap((reference) => reference.targets),
    placeKey,
  );
  return { kind, reference: { ...first, targets } };
}

function kindsUsedAt({ path }: Cursor): (keyof typeof finders)[] {
  if (isAt(path, ...keyPatterns.need, ...keyPatterns.selector)) return ['release'];
  if (isAt(path, ...templateUses)) return ['template'];
  if (isAt(path, ...keyPatterns.chart)) return ['repository', 'path'];
  if (isAt(path, ...keyPatterns.condition)) return ['value'];
  return isAt(path, ...keyPatterns.path) ? ['path'] : [];
}

function kindDeclaredAt({ role }: Document, cursor: Cursor): Kind | undefined {
  const { path, word } = cursor;
  if (word.start === word.end) return undefined;
  if (cursor.in === 'key') {
    if (role === 'state' && isAt(path, 'templates')) return 'template';
    const holdsValues =
      path[0] === 'values' ||
      (path[2] === 'values' && isAt(path.slice(0, 1), 'environments|helmfiles'));
    return role === 'values' || holdsValues ? 'value' : undefined;
  }
  if (role !== 'state') return undefined;
  if (isAt(path, ...releaseNames)) return 'release';
  return isAt(path, ...keyPatterns.repositoryName) ? 'repository' : undefined;
}

function declaring(kind: Kind, span: Span): Mention {
  return { kind, reference: { span, targets: [span] } };
}

/** The declarations of the name at an offset. `from` is the text that the editor underlines. */
export function definitionAt(document: Document, offset: number) {
  const known = knownKeyAt(document, offset);
  const inChart = known ? definitionsOf(document.snapshot, known.key) : [];
  if (known && inChart.length > 0) return { from: spanIn(document, known.range), targets: inChart };
  const reference = mentionAt(document, offset)?.reference;
  return reference && { from: reference.whole ?? reference.span, targets: reference.targets };
}

/** One file may hold values both for a state and for a chart, so the uses of both are given. */
export function referencesAt(document: Document, offset: number) {
  const readers = readersAt(document, offset);
  const known = knownKeyAt(document, offset);
  const mention = mentionAt(document, offset);
  if (!mention && !known && readers.length === 0) return undefined;
  const own = mention && occurrencesOf(document, mention);
  const uses = distinctBy(
    [...(own?.references ?? []).map(({ span }) => span), ...readers],
    placeKey,
  );
  const isUse = new Set(readers.map(placeKey));
  const inChart = known
    ? definitionsOf(document.snapshot, known.key).filter((span) => !isUse.has(placeKey(span)))
    : [];
  return { declarations: [...(own?.declarations ?? []), ...inChart], uses };
}
