// Masks the secrets in a manifest's own text. Every line stays where it is, so that the lines can
// be linked to the values that made them.
import { isMap, isScalar, isSeq, parseDocument, stringify, type Document, type Scalar } from 'yaml';
import { unknownText } from '../../../common/src/protocol';
import { isSecretKey } from '../../../common/src/secrets';
import type { KubeObject } from '../cluster/model/objects';
import type { Mask } from '../programs/mask';
import { isMap as isRecord } from '../util/untyped';
import { hidden, Masker } from './masking';

const definition = /^kind: ["']?CustomResourceDefinition\b/m;
const unknownLine = /^( *)<unknown>(?=(?: |<unknown>)*$)/gm;

/** It is parsed once, and can be masked again when more secrets are known. */
export class ManifestText {
  private readonly parsed?: { document: Document; value: unknown };
  private last?: { mask: Mask; revealed: boolean; text: string };

  constructor(readonly text: string) {
    // A definition holds no values, and may be a megabyte long.
    if (definition.test(text)) return;
    // An unknown on a line of its own, among entries, is no YAML. A comment of its length is.
    this.parsed = parsed(text) ?? parsed(text.replace(unknownLine, '$1#unknown>'));
  }

  /** `revealed` shows all but a Secret's data. */
  masked(mask: Mask, revealed: boolean): string {
    if (this.last?.mask !== mask || this.last.revealed !== revealed)
      this.last = { mask, revealed, text: this.maskAnew(mask, revealed) };
    return this.last.text;
  }

  private maskAnew(mask: Mask, revealed: boolean): string {
    const { text } = this;
    if (definition.test(text)) return text;
    if (!this.parsed) return maskedBlindly(text, mask);
    const inText: Mask = revealed ? String : mask;
    const { document, value } = this.parsed;
    if (!isRecord(value)) return text.split('\n').map(inText).join('\n');
    const safe = new Masker(revealed, { mask }).object({ metadata: {}, ...value } as KubeObject);

    let [shown, done] = ['', 0];
    const comments = (end?: number) => text.slice(done, end).replace(/#.*/g, inText);
    const replace = ({ range }: Scalar, change: (written: string) => string) => {
      if (!range) return;
      shown += comments(range[0]) + change(text.slice(range[0], range[1]));
      done = range[1];
    };
    const visit = (node: unknown, counterpart: unknown): void => {
      const below = (key: unknown): unknown =>
        typeof counterpart === 'object' && counterpart !== null
          ? Reflect.get(counterpart, String(key))
          : undefined;
      if (isSeq(node)) node.items.forEach((item, index) => visit(item, below(index)));
      else if (isMap(node)) {
        for (const { key, value } of node.items) {
          if (isScalar(key)) replace(key, inText);
          visit(value, below(isScalar(key) ? (key.value ?? '') : undefined));
        }
      } else if (isScalar(node)) {
        replace(node, (written) => maskedScalar(node, written, counterpart, inText));
      }
    };
    visit(document.contents, safe);
    return (shown + comments()).replaceAll('#unknown>', unknownText);
  }
}

function parsed(text: string) {
  const document = parseDocument(text, { uniqueKeys: false, logLevel: 'silent' });
  try {
    return document.errors.length > 0 ? undefined : { document, value: document.toJS() as unknown };
  } catch {
    // It has aliases that lead nowhere or multiply, and is masked as a text that is no YAML.
    return undefined;
  }
}

/** `safe` is the masked value. A repeated key has the last one's, and is hidden where that tells nothing. */
function maskedScalar({ value, type }: Scalar, written: string, safe: unknown, mask: Mask): string {
  if (value === null || value === '' || typeof value === 'boolean') return written;
  const isHidden =
    typeof safe === 'string' ? !safe || safe.includes('<hidden') : typeof safe !== 'number';
  const plain = typeof value === 'string' ? value : written;
  const masked = isHidden ? hidden : mask(plain);
  if (masked === plain) return written;

  const [first = '', ...rest] = written.split('\n');
  if (rest.length === 0)
    return isHidden
      ? hidden
      : stringify(masked, {
          lineWidth: 0,
          blockQuote: false,
          doubleQuotedAsJSON: true,
          defaultStringType: 'QUOTE_DOUBLE',
        }).trimEnd();
  // Only in a literal block are the lines of the text those of the value. Elsewhere a secret may be
  // folded over two.
  const lines = masked.split('\n');
  const isAligned =
    type === 'BLOCK_LITERAL' && !isHidden && lines.length === plain.split('\n').length;
  const indent = rest.find((line) => line.trim())?.match(/^ */)?.[0] ?? '';
  const body = rest.map(
    (line, index) => line.trim() && indent + (isAligned ? lines[index] : hidden),
  );
  return [type?.startsWith('BLOCK') ? first : hidden, ...body].join('\n');
}

/**
 * Both sides of an unknown condition together need not be YAML. Nothing then tells which keys a
 * value is under, so any text that speaks of a secret keeps only its keys.
 */
function maskedBlindly(text: string, mask: Mask): string {
  const mayHoldSecret = text.match(/[\w.-]+/g)?.some(isSecretKey);
  return text
    .split('\n')
    .map((line) => {
      if (!mayHoldSecret || /^(apiVersion|kind):/.test(line)) return mask(line);
      return mask(line).replace(
        /^(\s*(?:- +)*(?:[\w./-]+:(?:\s+|$))?)(.*)/,
        (_, head: string, rest: string) => head + (rest && hidden),
      );
    })
    .join('\n');
}
