// Things that are found by name alone, so that the text tells all, in every branch.
import type { State } from '../../state';
import { nodesAt, type SketchNode, type Token } from '../../syntax';
import { visit, type StringLiteral, type Template } from '../../template';
import { folderOf, isPartialName } from '../../text/paths';
import type { Span } from '../../text/spans';
import type { Snapshot } from '../../workspace';
import { syntaxIn } from '../document';
import { slots } from '../slots';
import { spanIn, unquoted } from '../spans';
import { filesOf, usesIn } from '../uses';
import type { Finder } from './reference';

export interface Name {
  readonly text: string;
  readonly span: Span;
}

export const templateReferences: Finder = (snapshot, { state }) => {
  const declared = templateNames(snapshot, state);
  return namesAt(snapshot, state, slots.templateUse).map(({ text, span }) => ({
    span,
    targets: spansOf(declared, text),
  }));
};

export const repositoryReferences: Finder = (snapshot, { state }) => {
  const declared = namesAt(snapshot, state, slots.repositoryName);
  return namesAt(snapshot, state, slots.chart).map(({ text, span: whole }) => {
    const prefix = text.slice(0, Math.max(0, text.indexOf('/')));
    const span = { ...whole, end: whole.start + prefix.length };
    return { span, whole, targets: spansOf(declared, prefix) };
  });
};

export const defineReferences: Finder = (snapshot, loaded) => {
  const files = new Set(
    usesIn(loaded).flatMap(({ source }) => (source.rendered ? source.span.file : [])),
  );
  return [...new Set([...filesOf(loaded.state), ...files])].flatMap((file) => {
    const declared = defineNames(snapshot, file);
    return [file, ...partialsBeside(snapshot, file)]
      .flatMap((caller) => callsIn(syntaxIn(snapshot, caller).template))
      .map((call) => ({ span: unquoted(snapshot, call), targets: spansOf(declared, call.value) }));
  });
};

/** The keys of `templates` in a state and its bases. */
export function templateNames(snapshot: Snapshot, state: State): Name[] {
  return namesAt(snapshot, state, ['templates.*'], (node) => node.key);
}

/** The `define`s that a template in this file can call. */
export function defineNames(snapshot: Snapshot, file: string): Name[] {
  return [...new Set([file, ...partialsBeside(snapshot, file)])]
    .flatMap((owner) => syntaxIn(snapshot, owner).template.definitions)
    .map(({ name }) => ({ text: name.value, span: unquoted(snapshot, name) }));
}

export function namesAt(
  snapshot: Snapshot,
  state: State,
  patterns: readonly string[],
  pick = (node: SketchNode): Token | undefined => node.value,
): Name[] {
  return filesOf(state).flatMap((file) =>
    nodesAt(syntaxIn(snapshot, file).parts, ...patterns).flatMap((node) => {
      const token = pick(node);
      return token ? [{ text: token.text, span: spanIn({ file }, token) }] : [];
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

function spansOf(names: readonly Name[], text: string): Span[] {
  return names.filter((name) => name.text === text).map(({ span }) => span);
}
