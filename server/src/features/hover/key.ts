// The hover on a YAML key, with what helmfile or the chart says of it.
import { describeShape, keyAt, optionsOf, recordAt, type Key } from '../../state/schema';
import type { Cursor } from '../../syntax';
import { spanIn } from '../../text/spans';
import { describeChartKey } from '../chart-values/describe';
import { knownKeyAt } from '../chart-values/keys';
import { code, escape, paragraphs, type Hover } from '../display/markdown';
import type { Document } from '../documents/document';

export function keyHover(document: Document, cursor: Cursor): Hover | undefined {
  const name = cursor.entry?.key?.text ?? '';
  const markdown = document.role === 'state' && stateKeyText(cursor, name);
  return markdown ? { span: spanIn(document, cursor.word), markdown } : undefined;
}

/** A key's meaning, choices and default. */
export function describeKey(key: Key): string {
  const choices = optionsOf(key.shape)
    .map((shape) => (shape.kind === 'list' ? shape.item : shape))
    .flatMap((shape) => ('values' in shape && shape.values) || []);
  return paragraphs(
    key.description,
    choices.length > 0 && `Takes ${choices.map(code).join(', ')}.`,
    key.default !== undefined && `Default: ${code(String(key.default))}`,
    key.since && `Needs helmfile ${key.since} or later.`,
  );
}

function stateKeyText({ path }: Cursor, name: string): string | undefined {
  const key = keyAt([...path, name]);
  if (key) return paragraphs(`**${name}**: ${describeShape(key.shape)}`, describeKey(key));
  const removed = recordAt(path)?.removed.get(name);
  return (
    removed && paragraphs(`**${name}**: removed in helmfile ${removed.removedIn}`, removed.advice)
  );
}

/** The hover on a key of a release's values, or on a step of the name of a `set` entry. */
export function chartKeyHover(document: Document, offset: number): Hover | undefined {
  const found = knownKeyAt(document, offset);
  if (!found) return undefined;
  const { name, type } = found.key;
  const title = `**${escape(name)}**${type ? `: ${escape(type)}` : ''}`;
  return {
    span: spanIn(document, found.range),
    markdown: paragraphs(title, describeChartKey(found.key)),
  };
}
