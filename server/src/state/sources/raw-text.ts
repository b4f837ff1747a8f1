// What helmfile does with the raw text of a state file, before any rendering or parsing.
import type { Origin } from '../../text/spans';
import { locateIn } from '../../yaml';
import type { Fault, FaultDetail, FileText, Source, TextUse } from '../model';

export interface PartText {
  readonly index: number;
  readonly start: number;
  readonly text: string;
}

/** Cuts at each line that is exactly `---`, with a line break on both sides. */
export function splitParts(text: string): PartText[] {
  const slices: PartText[] = [];
  let start = 0;
  for (const separator of text.matchAll(/\r?\n---\r?\n/g)) {
    slices.push({ index: slices.length, start, text: text.slice(start, separator.index) });
    start = separator.index + separator[0].length;
  }
  return [...slices, { index: slices.length, start, text: text.slice(start) }];
}

/**
 * Copies helmfile's checks of the order of top-level keys. Like them, it goes by lines alone, and
 * knows nothing of YAML or of template conditions.
 */
export function checkText(file: string, content: FileText): [Origin, FaultDetail][] {
  const { text, encoding } = content;
  const faults: [Origin, FaultDetail][] = [];
  let hasKey = false;
  let releases: Origin | undefined;
  let environments: Origin | undefined;
  let isSeparated = false;

  const lines = encoding === 'utf-16' ? [] : text.matchAll(/^(?:([a-zA-Z]+):|---[^\S\n]*$)/gm);
  for (const { 1: key, index } of lines) {
    // To JavaScript a lone carriage return ends a line too.
    if (index > 0 && text[index - 1] !== '\n') continue;
    // The byte-order mark stands before whatever the first line holds.
    if (index === 0 && encoding === 'utf-8-bom') continue;
    if (key === undefined) {
      isSeparated = true;
      continue;
    }
    hasKey = true;
    const origin = { file, start: index, end: index + key.length };
    if ((key === 'bases' || key === 'environments') && releases) {
      faults.push([origin, { kind: 'key-after-releases', key, releases }]);
    } else if (key === 'environments' && !environments) {
      environments = origin;
      isSeparated = false;
    } else if (key === 'releases' && !releases) {
      releases = origin;
      if (!environments || isSeparated) continue;
      faults.push([origin, { kind: 'environments-with-releases', environments, releases }]);
    }
  }
  return hasKey
    ? faults
    : [[firstLine(file, text), { kind: 'no-top-level-key', cause: causeOf(content) }]];
}

export function firstLine(file: string, text: string): Origin {
  return { file, start: 0, end: text.search(/\r?\n|$/) };
}

function causeOf({ text, encoding }: FileText) {
  if (encoding === 'utf-16' || (encoding === 'utf-8-bom' && /^[a-zA-Z]+:/.test(text)))
    return encoding;
  return /^[ \t]*(?!---\s*$)[^\s#]/m.test(text) ? 'other' : 'empty';
}

/** go-yaml refuses a byte that is not UTF-8 even in a comment. A template may leave it out. */
export function encodingFaults(source: Source, { encoding }: FileText, use: TextUse): Fault[] {
  const start = encoding === 'not-utf-8' ? source.text.indexOf('\uFFFD') : -1;
  if (start < 0) return [];
  const end = start + 1;
  const locate = locateIn(source.span.file, source.span.start);
  const origin = source.rendered?.rendering.map.toSource(start, end) ?? locate(start, end);
  const message = 'This character is not encoded as UTF-8. Save the file as UTF-8.';
  const fault = { kind: 'syntax', message, start, end, origin } as const;
  return [
    { kind: 'yaml', origin, stops: 'list', fault, use, rendered: source.rendered !== undefined },
  ];
}
