// The hover on a YAML key, with what helmfile or the chart says of it.
import { describeShape, keyAt, optionsOf, recordAt, type Key } from '../../state/schema';
import type { Cursor } from '../../syntax';
import { spanIn } from '../../text/spans';
import { chartKeysAt, describeChartKey } from '../chart-values/keys';
import { code, escape, paragraphs, type Hover } from '../display/markdown';
import type { Document } from '../documents/document';

export function keyHover(document: Document, cursor: Cursor): Hover | undefined {
  const name = cursor.entry?.key?.text ?? '';
  const markdown =
    (document.role === 'state' && stateKeyText(cursor, name)) ||
    chartKeyText(document, cursor, name);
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

function chartKeyText(document: Document, { owner, path }: Cursor, name: string) {
  const key = chartKeysAt(document, owner, path).find((candidate) => candidate.name === name);
  const text = key && describeChartKey(key);
  return text && paragraphs(`**${escape(name)}**${key.type ? `: ${escape(key.type)}` : ''}`, text);
}
