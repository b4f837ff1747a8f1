// Completion and signature help inside a template action.
import { placeOf } from '../../state';
import { actionPrefixAt, isOpenString, type ActionPrefix } from '../../syntax';
import { keywords, templateFunctions, unknownInText } from '../../template';
import { folderOf } from '../../text/paths';
import type { Range } from '../../text/spans';
import { codeBlock, linkTo, paragraphs } from '../display/markdown';
import { excerpt, summary } from '../display/values';
import { fieldOf, lookUp, scopesAt, type CursorScope } from '../documents/cursor-scope';
import type { Document } from '../documents/document';
import { fieldsOf, isMasked, type MaskableValue } from '../documents/secrets';
import { isRendered } from '../documents/usages';
import { defineNames } from '../navigation/names';
import { pathSuggestions } from './paths';
import type { Suggestion } from './suggestion';

const identifierPattern = /^[\p{L}_][\p{L}\p{N}_]*$/u;

export function actionSuggestions(
  document: Document,
  prefix: ActionPrefix,
  offset: number,
): Suggestion[] {
  const scopes = scopesAt(document, prefix, offset);
  if (scopes.length === 0 && !isRendered(document)) return [];
  const { word, commands } = prefix;
  if (isOpenString(word)) return stringSuggestions(document, prefix, scopes, offset);

  const end = offset + document.text.slice(offset, offset + 200).search(/[^\p{L}\p{N}_]|$/u);
  const dot = word.lastIndexOf('.');
  if (dot >= 0) {
    const range = { start: offset - word.length + dot + 1, end };
    const isOnGroup = document.text[offset - word.length - 1] === ')';
    return (isOnGroup ? [] : scopes)
      .flatMap((scope) => entriesOf(document, lookUp(scope, word.slice(0, dot)), range))
      .filter(({ label }) => identifierPattern.test(label));
  }
  if (!/^\$?\w*$/.test(word) || /^\d/.test(word)) return [];
  const range = { start: offset - word.length, end };
  const variables = scopes.flatMap((scope) =>
    [...scope.variables].map(([label, value]): Suggestion => {
      return { label, kind: 'variable', range, detail: value && summary(value) };
    }),
  );
  if (word.startsWith('$')) return variables;
  const fields = scopes
    .flatMap((scope) => entriesOf(document, scope.dot, range))
    .filter(({ label }) => identifierPattern.test(label))
    .map((field) => ({ ...field, label: `.${field.label}` }));
  if (commands.at(-1)?.length !== 0) return [...fields, ...variables];
  if (prefix.piped !== undefined) return functions(range);
  const starters = (prefix.startsAction ? keywords : []).map((label): Suggestion => ({
    label,
    kind: 'keyword',
    range,
  }));
  return [...fields, ...variables, ...starters, ...functions(range)];
}

function functions(range: Range): Suggestion[] {
  return [...templateFunctions().values()]
    .filter(({ source }) => source !== 'Helm')
    .map(({ name, signature, description }) => ({
      label: name,
      kind: 'function',
      range,
      detail: signature,
      documentation: description,
    }));
}

function entriesOf(
  { snapshot }: Document,
  owner: MaskableValue | undefined,
  range: Range,
): Suggestion[] {
  const fields = fieldsOf(owner?.value);
  // The keys of a map that is parsed from an OS variable are that variable's text, so they are
  // hidden too.
  const hidesKeys = owner && isMasked(owner) && owner.value instanceof Map;
  if (!fields) return [];
  return [...fields.keys()].flatMap((label) => {
    const field = fieldOf(owner, label);
    const origin = placeOf(fields, label)?.keyOrigin;
    if (!field || unknownInText(label) || (hidesKeys && !origin)) return [];
    const lines = excerpt(field, 8);
    const documentation = paragraphs(
      lines.length > 1 && codeBlock('yaml', lines),
      origin && `Set in ${linkTo(snapshot, origin)}`,
    );
    return { label, kind: 'field', range, detail: summary(field), documentation };
  });
}

/**
 * Suggestions inside a string that names something: a `define`, a file, an environment, or a key of
 * a map.
 */
function stringSuggestions(
  document: Document,
  prefix: ActionPrefix,
  scopes: CursorScope[],
  offset: number,
): Suggestion[] {
  const { snapshot, file, text } = document;
  const [callee = '', ...before] = prefix.commands.at(-1) ?? [];
  const rest = /^[^"`\s}]*(?=["`])/.exec(text.slice(offset, offset + 200))?.[0] ?? '';
  const range = { start: offset - prefix.word.length + 1, end: offset + rest.length };
  if (prefix.word.includes('\n')) return [];
  if (/^(include|template)$/.test(callee) && before.length === 0) {
    return defineNames(snapshot, file).map(({ text }) => ({
      label: text,
      kind: 'template',
      range,
    }));
  }
  if (/^(readFile|readDir|readDirEntries|isFile|isDir)$/.test(callee)) {
    const wanted = callee.includes('Dir') ? 'folders' : 'all';
    return pathSuggestions(document, folderOf(file), range, offset, wanted);
  }
  if (/^(eq|ne)$/.test(callee) && before[0]?.endsWith('.Environment.Name')) {
    const names = snapshot.entriesOf(file).flatMap((entry) => entry.environments());
    return names.map((label) => ({ label, kind: 'value', range }));
  }
  const keysOf = (chain: string, steps: readonly string[], within: Range) =>
    scopes.flatMap((scope) =>
      entriesOf(document, steps.reduce(fieldOf, lookUp(scope, chain)), within),
    );
  const contents = (words: readonly string[]) => words.map((word) => word.slice(1, -1));
  if (/^(get|getOrNil)$/.test(callee) && before.length === 0) {
    const steps = prefix.word.slice(1).split('.');
    const start = offset - (steps.pop()?.length ?? 0);
    return keysOf(prefix.piped ?? '.Values', steps, { ...range, start });
  }
  if (callee === 'dig') return keysOf(prefix.piped ?? '.Values', contents(before), range);
  const [subject, ...steps] = before;
  return subject && /^(index|hasKey|sprigGet)$/.test(callee)
    ? keysOf(subject, contents(steps), range)
    : [];
}

/** The innermost function whose arguments are being typed. */
export function signatureAt(document: Document, offset: number) {
  const prefix = actionPrefixAt(document.text, document.syntax.actions, offset);
  if (!prefix || (document.role !== 'state' && !isRendered(document))) return undefined;
  for (const [name = '', ...finished] of prefix.commands.toReversed()) {
    const found = templateFunctions().get(name);
    if (!found || found.source === 'Helm') continue;
    const activeParameter = Math.max(0, Math.min(finished.length, found.parameters.length - 1));
    return { ...found, activeParameter };
  }
  return undefined;
}
