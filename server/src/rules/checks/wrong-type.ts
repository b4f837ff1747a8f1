// The rule `wrong-type`, with its explanation, its example and its check.
import { describeShape, type SchemaFault } from '../../state/schema';
import { lineEnd } from '../../text/lines';
import type { Span } from '../../text/spans';
import type { YamlNode } from '../../yaml';
import type { RuleContext } from '../core/context';
import { atFault, severityOf, type Rule, type RuleFinding } from '../core/rule';
import { quote } from '../core/wording';
import { literalSpan } from '../fixes/edits';
import { asList, separatorUnder } from '../fixes/lists';

export const wrongType: Rule = {
  code: 'wrong-type',
  severity: 'error',
  summary: 'A value is of a type that its key does not take.',
  explanation: `A boolean takes \`true\`, \`false\`, \`yes\`, \`no\`, \`on\` and \`off\`, but not
\`"true"\` or \`1\`. A number takes no quotes and no unit. A string takes any scalar, so
\`version: 1.10\` is fine. A single value never stands for a list. Values, be they a file or inline,
are a map.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./chart
    timeout: 5m
`,
  },
  *check(context) {
    for (const { fault } of context.faultsOf('schema')) {
      if (fault.fault.kind !== 'wrong-type') continue;
      yield { ...describe(context, fault.fault), severity: severityOf(fault) };
    }
    for (const { fault } of context.faultsOf('values-not-a-map')) {
      const found = fault.found === 'list' ? 'a list' : 'a single value';
      const message = `Values are a map, or the path of a file that holds one, but this is ${found}.`;
      yield { span: firstLine(context, fault.origin), severity: severityOf(fault), message };
    }
    for (const { fault } of context.faultsOf('values-key-not-a-string')) {
      const message = `YAML does not read the key ${quote(fault.key)} as a string, which helmfile needs here. Put it in quotes.`;
      yield { ...atFault(fault), message };
    }
    for (const { fault } of context.faultsOf('bases-clash')) {
      yield {
        ...atFault(fault),
        message: `The state value ${quote(fault.key)} is a list here, but not in an earlier base, and helmfile cannot merge the two. Give it one type, or name the bases in separate parts.`,
        related: fault.earlier && [
          { span: fault.earlier, message: 'The earlier base sets it here.' },
        ],
      };
    }
    for (const { fault } of context.faultsOf('not-a-boolean')) {
      const message = `${quote(fault.key)} must render to true or false.`;
      yield { ...atFault(fault), message };
    }
  },
};

type Mismatch = Extract<SchemaFault, { kind: 'wrong-type' }>;

function describe(context: RuleContext, fault: Mismatch): RuleFinding {
  const { node, expected, owner, origin } = fault;
  const key = owner && quote(owner.key.text);
  const subject = owner?.value === node ? key : key && `An item of ${key}`;
  const remedy = remedyOf(fault);
  return {
    span: firstLine(context, origin),
    message: `${subject ?? 'A state file'} must be ${describeShape(expected)}, but this is ${describeNode(node)}.${remedy ? ` ${remedy.advice}` : ''}`,
    fixes() {
      if (remedy && expected.kind === 'list') return [asList(context, node, owner?.key.text)];
      if (!remedy?.rewrite || node.kind !== 'scalar' || !literalSpan(context, origin, node.text))
        return [];
      const text = remedy.rewrite();
      return [{ title: `Change to ${quote(text)}`, edits: [{ span: origin, text }] }];
    },
  };
}

const secondsByUnit = { h: 3600, m: 60, s: 1 };

function remedyOf({ node, expected, owner }: Mismatch) {
  if (node.kind !== 'scalar') return undefined;
  const { text } = node;
  if (expected.kind === 'list' && expected.item.kind !== 'record') {
    const isSeveral = separatorUnder(owner?.key.text)?.test(text.trim());
    return { advice: isSeveral ? 'Write it as a list.' : 'Write it as a list of one item.' };
  }
  if (expected.kind === 'bool' && /^(true|false|[01])$/i.test(text)) {
    const value = String(/^(true|1)$/i.test(text));
    return { advice: 'Write `true` or `false`, without quotes.', rewrite: () => value };
  }
  if (expected.kind !== 'int' && expected.kind !== 'float') return undefined;
  if (/^\d{1,15}$/.test(text))
    return { advice: 'Remove the quotes.', rewrite: () => String(Number(text)) };
  if (!/timeout$/i.test(owner?.key.text ?? '') || !/^(\d{1,9}[hms])+$/.test(text)) return undefined;
  const seconds = Object.entries(secondsByUnit).reduce(
    (sum, [unit, length]) =>
      sum + length * Number(new RegExp(`(\\d+)${unit}`).exec(text)?.[1] ?? 0),
    0,
  );
  return { advice: 'Give the seconds, without a unit.', rewrite: () => String(seconds) };
}

function describeNode(node: YamlNode): string {
  if (node.kind !== 'scalar') return `a ${node.kind}`;
  if (node.type === 'str') return 'a string';
  if (node.type === 'timestamp') return 'a date';
  return node.type === 'bool' ? 'a boolean' : 'a number';
}

/**
 * Cuts a span down to its first line, since a whole block underlined would hide every other
 * diagnostic in it.
 */
function firstLine(context: RuleContext, { file, start, end }: Span): Span {
  return { file, start, end: Math.max(start, Math.min(end, lineEnd(context.textOf(file), start))) };
}
