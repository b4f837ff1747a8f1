// The fix that reads a key with `get`, where `default` comes too late to excuse a missing one.
import { parse, visit, type Chain, type PipelineCommand, type Pipeline } from '../../template';
import type { Span } from '../../text/spans';
import type { Fix } from '../core/diagnostic';
import { edit } from './edits';

/** Turns `.Values.a.b | default x` and `default x .Values.a.b` into `get`, given the missing key. */
export function useGet(text: string, key: Span): Fix | undefined {
  let fix: Fix | undefined;
  visit(parse(text, key.file), (node) => {
    if (node.kind === 'pipeline') fix ??= rewrite(text, node, key);
  });
  return fix;
}

function rewrite(text: string, { commands }: Pipeline, key: Span): Fix | undefined {
  const [first, second] = commands;
  const chain = first?.operands.at(-1);
  if (!first || chain?.kind !== 'chain') return undefined;
  const missing = chain.fields.findIndex((field) => field.end === key.end);
  const isPiped = first.operands.length === 1;
  const call = isPiped ? second : first;
  if (missing < 0 || !call || !isDefault(call, isPiped ? 2 : 3)) return undefined;

  const fallback = text.slice(call.operands[1]?.start, call.operands[1]?.end);
  const { root, path } = split(text, chain, missing);
  const replacement = `${root} | get ${JSON.stringify(path)} ${fallback}`;
  return {
    title: 'Use `get`, which allows a missing key',
    edits: [edit(key.file, first.start, call.end, replacement)],
  };
}

function isDefault({ operands }: PipelineCommand, length: number): boolean {
  const [name] = operands;
  return name.kind === 'function' && name.name === 'default' && operands.length === length;
}

/**
 * Splits a chain into the map that `get` is given and the path that it reads. The path starts below
 * `.Values`, since another environment may lack an earlier key as well.
 */
function split(text: string, chain: Chain, missing: number) {
  const values = chain.fields.findIndex(({ name }) => name === 'Values' || name === 'StateValues');
  const kept = values >= 0 && values < missing ? values + 1 : missing;
  const rest = chain.fields.slice(kept);
  const root = text.slice(chain.start, (rest[0]?.start ?? chain.end) - 1) || '.';
  return { root, path: rest.map(({ name }) => name).join('.') };
}
