// Says what a reference is, and finds those to release templates, repositories and `define`s. These
// go by name alone, so the text is enough, even in a branch that is not taken.
import type { State } from '../../state';
import { nodesAt, type SyntaxNode, type ScalarToken } from '../../syntax';
import { visit, type StringLiteral, type Template } from '../../template';
import { folderOf, isPartialName } from '../../text/paths';
import { spanIn, type Span } from '../../text/spans';
import type { Snapshot } from '../../workspace';
import { syntaxIn } from '../documents/document';
import { keyPatterns } from '../documents/key-patterns';
import { unquoted } from '../documents/places';
import { filesOf, usagesIn, type LoadedState } from '../documents/usages';

export interface WrittenName {
  readonly text: string;
  readonly span: Span;
}

/** In `inherit: [template: a]` the item has no braces, and the reader takes `a` for its value. */
export const templateUses = [...keyPatterns.templateUse, 'releases|templates.*.inherit.*'];

export const templateReferences: ReferenceFinder = (snapshot, { state }) => {
  const declared = templateNames(snapshot, state);
  return namesAt(snapshot, state, templateUses).map(({ text, span }) => ({
    span,
    targets: spansOf(declared, text),
  }));
};

export const repositoryReferences: ReferenceFinder = (snapshot, { state }) => {
  const declared = namesAt(snapshot, state, keyPatterns.repositoryName);
  return namesAt(snapshot, state, keyPatterns.chart).map(({ text, span: whole }) => {
    const prefix = text.slice(0, Math.max(0, text.indexOf('/')));
    const span = { ...whole, end: whole.start + prefix.length };
    return { span, whole, targets: spansOf(declared, prefix) };
  });
};

export const defineReferences: ReferenceFinder = (snapshot, loaded) => {
  const files = new Set(
    usagesIn(loaded).flatMap(({ source }) => (source.rendered ? source.span.file : [])),
  );
  return [...new Set([...filesOf(loaded.state), ...files])].flatMap((file) => {
    const declared = defineNames(snapshot, file);
    return [file, ...partialsBeside(snapshot, file)]
      .flatMap((caller) => callsIn(syntaxIn(snapshot, caller).template))
      .map((call) => ({ span: unquoted(snapshot, call), targets: spansOf(declared, call.value) }));
  });
};

/** The keys of `templates` in a state and its bases. */
export function templateNames(snapshot: Snapshot, state: State): WrittenName[] {
  return namesAt(snapshot, state, ['templates.*'], (node) => node.key);
}

/** The `define`s that a template in this file can call. */
export function defineNames(snapshot: Snapshot, file: string): WrittenName[] {
  return [...new Set([file, ...partialsBeside(snapshot, file)])]
    .flatMap((owner) => syntaxIn(snapshot, owner).template.definitions)
    .map(({ name }) => ({ text: name.value, span: unquoted(snapshot, name) }));
}

export function namesAt(
  snapshot: Snapshot,
  state: State,
  patterns: readonly string[],
  pick = (node: SyntaxNode): ScalarToken | undefined => node.value,
): (WrittenName & { node: SyntaxNode })[] {
  return filesOf(state).flatMap((file) =>
    nodesAt(syntaxIn(snapshot, file).parts, ...patterns).flatMap((node) => {
      const token = pick(node);
      return token ? [{ node, text: token.text, span: spanIn({ file }, token) }] : [];
    }),
  );
}

/** The names given to `template` and `include`. */
function callsIn(template: Template): StringLiteral[] {
  const calls = firstArguments(template, ['include']);
  visit(template, (node) => {
    if (node.kind === 'template') calls.push(node.name);
  });
  return calls;
}

/** The strings that are written as the first argument of some functions. */
export function firstArguments(template: Template, functions: readonly string[]): StringLiteral[] {
  const strings: StringLiteral[] = [];
  visit(template, (node) => {
    if (node.kind !== 'pipeline') return;
    for (const [callee, first] of node.commands.map(({ operands }) => operands)) {
      if (callee.kind !== 'function' || !functions.includes(callee.name)) continue;
      if (first?.kind === 'literal' && typeof first.value === 'string') {
        strings.push(first as StringLiteral);
      }
    }
  });
  return strings;
}

function partialsBeside({ files }: Snapshot, file: string): string[] {
  const folder = folderOf(file);
  const names = files.list(folder)?.filter(isPartialName) ?? [];
  return names.map((name) => `${folder}/${name}`);
}

function spansOf(names: readonly WrittenName[], text: string): Span[] {
  return names.filter((name) => name.text === text).map(({ span }) => span);
}

/** A place that names something which is declared elsewhere. */
export interface Reference {
  /** The name alone, without quotes or what qualifies it. */
  readonly span: Span;
  /** All that is written for it, where that is more than the name. */
  readonly whole?: Span;
  /** The names in the declarations that it means. */
  readonly targets: readonly Span[];
  /** Set where the reference means several different things at once, as a selector can. */
  readonly ambiguous?: boolean;
}

/** Finds the references of one kind in a state. With `file`, those in other files may be left out. */
export type ReferenceFinder = (
  snapshot: Snapshot,
  loaded: LoadedState,
  file?: string,
) => Reference[];
