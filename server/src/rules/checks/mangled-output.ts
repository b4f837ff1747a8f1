// The rule `mangled-output`, with its explanation, its example and its check.
import { isContainer, recentTraceOf, type Rendered } from '../../state';
import { formatValue, unknownWithin } from '../../template';
import { lineStart } from '../../text/lines';
import { placeKey } from '../../text/spans';
import { locateIn, parseYaml, type YamlNode } from '../../yaml';
import { childrenOf, readsVariable } from '../analysis/scalars';
import { valuesAt } from '../core/calls';
import { sourceOf, type RuleContext } from '../core/context';
import type { Fix } from '../core/diagnostic';
import type { Rule, RuleFinding } from '../core/rule';
import { misindented, oddPieces, overridingDefaults, type OddPiece } from '../core/suspects';
import { edit } from '../fixes/edits';

export const mangledOutput: Rule = {
  code: 'mangled-output',
  severity: 'warning',
  summary: 'An action prints something other than the value that it is given.',
  explanation: `A template prints text, which is then read as YAML. These all give valid YAML with a wrong value:

| The action | Gives | Write |
| --- | --- | --- |
| prints a map or a list | \`map[size:3]\`, \`[a b]\` | \`toJson\`, or \`toYaml\` with \`nindent\` |
| prints a null | \`<no value>\` | \`default\`, or \`toJson\` |
| prints a text with \`#\` | a comment | \`quote\` |
| prints several lines between quotes | one line | \`quote\`, without the quotes |
| calls \`toYaml\` without enough indentation | keys beside their parent | \`nindent\` |
| calls \`printf\` with the wrong verb | \`%!s(int=3)\` | \`%v\` |
| encodes a \`ref+\` reference | the reference, never resolved | \`fetchSecretValue\` first |
| calls \`default\` on \`false\` or \`0\` | the default | \`get\` with a default |`,
  example: {
    'helmfile.yaml.gotmpl': `values:
  - limits: { cpu: 1 }
---
releases:
  - name: web
    chart: ./chart
    values:
      - limits: {{ .Values.limits }}
`,
  },
  *check(context) {
    // Where the text does not even parse, that error says enough.
    const broken = new Set(
      [...context.faultsOf('yaml'), ...context.faultsOf('schema')].map(
        ({ fault }) => fault.origin.file,
      ),
    );
    const tries = new Map<string, number>();
    const isNew = (place: RuleFinding['span']) => {
      const count = tries.get(placeKey(place)) ?? 0;
      tries.set(placeKey(place), count + 1);
      return count < mostTries;
    };
    for (const rendered of context.renderings()) {
      if (broken.has(rendered.template.file)) continue;
      for (const finding of findingsIn(context, rendered, isNew)) {
        tries.set(placeKey(finding.span), mostTries);
        yield finding;
      }
    }
  },
};

/** A look at an action costs a trace or a parse, and a template may serve a thousand releases. */
const mostTries = 10;

function* findingsIn(
  context: RuleContext,
  rendered: Rendered,
  isNew: (span: RuleFinding['span']) => boolean,
): Iterable<RuleFinding> {
  const { load } = context;
  for (const odd of oddPieces(rendered.rendering)) {
    const span = odd.piece.source;
    if (!isNew(span) || !isMangled(context, rendered, odd)) continue;
    const [message, remedy] = explanations[odd.oddity];
    yield { span, message, fixes: () => (remedy ? [piping(context, rendered, odd, remedy)] : []) };
  }
  for (const { action, call, isShallow, column } of misindented(rendered.template)) {
    const [argument] = call.args;
    if (!argument || !isNew(action)) continue;
    const given = valuesAt(load, rendered, argument).filter((value) => !unknownWithin(value));
    const strays = isShallow
      ? given.some((value) => value instanceof Map && value.size > 0)
      : given.some(isContainer) &&
        valuesAt(load, rendered, action.pipeline).some((text) => hasStrayLine(text, column));
    if (!strays) continue;
    yield {
      span: action,
      message: isShallow
        ? `These keys are indented no deeper than the key above, so they end up beside it and leave it empty. Use \`nindent ${column + 2}\`.`
        : 'Only the first line of this YAML starts in this column, so the others end up under another key. End the action with `nindent`.',
    };
  }
  for (const { command, args } of overridingDefaults(rendered)) {
    if (!args[1] || !isNew(command)) continue;
    const value = valuesAt(load, rendered, args[1]).find((one) => one === false || one === 0n);
    if (value === undefined) continue;
    yield {
      span: command,
      message: `The value is set to \`${String(value)}\`, which \`default\` takes for unset and replaces. Give the default to \`get\`, which keeps it.`,
    };
  }
}

const explanations: Record<OddPiece['oddity'], [message: string, remedy?: string]> = {
  map: [
    "This prints a map in Go's own form, `map[…]`, which YAML reads as text. Add `toJson`.",
    'toJson',
  ],
  list: [
    "This prints a list in Go's own form, without commas, so its items become one text. Add `toJson`.",
    'toJson',
  ],
  nothing: [
    'This value is null or missing, and is printed as a word in `<` and `>`. Give it a default.',
  ],
  format: [
    "The arguments do not fit the format, so `printf` puts Go's `%!` notice into the text. `%v` takes any value.",
  ],
  lines: ['Between quotes, YAML joins these lines into one. Remove the quotes, and add `quote`.'],
  reference: [
    'This encodes the `ref+` reference itself, which helmfile then cannot resolve. Call `fetchSecretValue` first.',
  ],
  comment: [
    'This text has a `#`, so YAML drops the rest of it as a comment. Add `quote`.',
    'quote',
  ],
};

function isMangled(context: RuleContext, rendered: Rendered, { piece, oddity }: OddPiece): boolean {
  const { text, map } = rendered.rendering;
  const before = text.slice(lineStart(text, piece.start), piece.start);
  if (/(^|\s)#/.test(before) || map.unknownConditionAt(piece.start)) return false;
  // What `toYaml` prints has the place of the value, and is just as it was written there.
  if (!sourceOf(context, piece.source).startsWith('{{')) return false;
  const printed = text.slice(piece.start, piece.end);
  // Inside a block scalar, a quote is mere text.
  if (oddity === 'lines')
    return !isData(printed) && scalarAt(text, piece.start)?.start === piece.start - 1;
  if (oddity === 'comment')
    return /[:-] +[^\s"']*$/.test(before) && !scalarAt(text, piece.start + printed.indexOf('#'));

  const { file, start, end } = piece.source;
  const values = recentTraceOf(context.load, rendered)
    .expressions.filter(({ span }) => span.file === file && start <= span.start && span.end <= end)
    .map(({ value }) => value);
  // The run may be given the OS variable that is missing here.
  if (oddity === 'nothing' && readsVariable(context, piece.source)) return false;
  if (oddity === 'nothing') return printed.includes('<no value>') || values.includes(null);
  if (oddity === 'format') return /\bprintf\b/.test(sourceOf(context, piece.source));
  if (oddity === 'reference')
    return values.some((value) => typeof value === 'string' && value.startsWith('ref+'));
  // `toJson` prints a list of one number, or of none, just as Go does.
  if (/\bto\w*(Json|Yaml)\b/.test(sourceOf(context, piece.source))) return false;
  return values.some((value) => isContainer(value) && printed.includes(formatValue(value)));
}

/** JSON means the same on one line. */
function isData(text: string): boolean {
  return /^\s*[[{]/.test(text);
}

function scalarAt(text: string, offset: number): YamlNode | undefined {
  let nodes = parseYaml(text, locateIn('')).documents;
  while (nodes.length > 0) {
    const around = nodes.filter(({ start, end }) => start <= offset && offset < end);
    if (around[0]?.kind === 'scalar') return around[0];
    nodes = around.flatMap(childrenOf);
  }
  return undefined;
}

/** The items of a list may stand in the column of their key. */
function hasStrayLine(text: unknown, column: number): boolean {
  if (typeof text !== 'string') return false;
  const [first = '', ...others] = text.trimEnd().split('\n');
  const depth = column + first.search(/\S/);
  const isList = first.endsWith(':') && others[0]?.trimStart().startsWith('- ');
  return others.some((line) => !isList || line.search(/\S/) < depth);
}

/** Only an action that is a whole value can be given other quotes or brackets. */
function piping(context: RuleContext, { rendering }: Rendered, { piece }: OddPiece, name: string) {
  const { text } = rendering;
  const before = text.slice(lineStart(text, piece.start), piece.start);
  const parts = /^(\{\{.*?)((?: *\| *s?quote)?) *-?\}\}$/s.exec(sourceOf(context, piece.source));
  const isWhole = /[:-] +$/.test(before) && /^(\r?\n|$)/.test(text.slice(piece.end, piece.end + 2));
  if (!parts || !isWhole) return undefined;
  const [, head = '', quoting = ''] = parts;
  const at = piece.source.start + head.length;
  const edits = [edit(piece.source.file, at, at + quoting.length, ` | ${name}`)];
  return { title: `Add \`${name}\``, edits } satisfies Fix;
}
