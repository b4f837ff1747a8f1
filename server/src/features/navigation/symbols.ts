// What the name at the cursor stands for, and every other place that stands for the same.
import { actionAt, cursorAt, isAt, touches, type Cursor } from '../../syntax';
import type { Span } from '../../text/spans';
import { distinct } from '../distinct';
import type { Document } from '../document';
import { slots } from '../slots';
import { placeKey, spanIn, unquoted } from '../spans';
import { filesOf, loadsOf, statesIn, statesOf, type LoadedState, type Reach } from '../uses';
import { localReferences } from './local';
import { defineReferences, repositoryReferences, templateReferences } from './names';
import { pathReferences } from './paths';
import type { Finder, Reference } from './reference';
import { releaseReferences } from './releases';
import { stateValueReferences } from './state-values';

const finders = {
  release: releaseReferences,
  template: templateReferences,
  define: defineReferences,
  repository: repositoryReferences,
  value: stateValueReferences,
  path: pathReferences,
} satisfies Record<string, Finder>;

type Kind = keyof typeof finders | 'local';

export interface Mention {
  readonly kind: Kind;
  /** What the cursor is on. */
  readonly reference: Reference;
}

export interface Occurrences {
  readonly declarations: readonly Span[];
  readonly references: readonly Reference[];
}

/** A declaration counts as a mention of itself. The selected environment decides where it can. */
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
  const found = pick('local', local, document, offset) ?? referenceAt(document, offset, kinds);
  const declared = cursor && kindDeclaredAt(document, cursor);
  return found ?? (declared && declaring(declared, spanIn(document, cursor.word)));
}

/** In every environment, and in every entry that shares a file with this one. */
export function occurrencesOf(document: Document, { kind, reference }: Mention): Occurrences {
  const all = (
    kind === 'local'
      ? localReferences(document)
      : relatedStates(document, reference).flatMap((loaded) =>
          finders[kind](document.snapshot, loaded),
        )
  ).filter(({ targets }) => targets.length > 0);

  // One reference can mean one declaration here and another there. Those are one thing.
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
  return statesIn(
    loadsOf(
      distinct(entries, ({ file }) => file),
      'all',
    ),
  );
}

function referenceAt(document: Document, offset: number, kinds: (keyof typeof finders)[]) {
  for (const reach of kinds.length > 0 ? (['selected', 'all'] satisfies Reach[]) : []) {
    const states = statesOf(document, reach);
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
  const targets = distinct(
    same.flatMap((reference) => reference.targets),
    placeKey,
  );
  return { kind, reference: { ...first, targets } };
}

function kindsUsedAt({ path }: Cursor): (keyof typeof finders)[] {
  if (isAt(path, ...slots.need, ...slots.selector)) return ['release'];
  if (isAt(path, ...slots.templateUse)) return ['template'];
  if (isAt(path, ...slots.chart)) return ['repository', 'path'];
  if (isAt(path, ...slots.condition)) return ['value'];
  return isAt(path, ...slots.path) ? ['path'] : [];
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
  if (isAt(path, ...slots.releaseName)) return 'release';
  return isAt(path, ...slots.repositoryName) ? 'repository' : undefined;
}

function declaring(kind: Kind, span: Span): Mention {
  return { kind, reference: { span, targets: [span] } };
}
