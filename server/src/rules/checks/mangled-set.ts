// The rule `mangled-set`, with its explanation, its example and its check.
import { unknownText } from '../../../../common/src/protocol';
import {
  isSensitive,
  itemsOf,
  unknownConditionOnItem,
  type LoadedRelease,
  type SetEntry,
  type Written,
} from '../../state';
import { hasAction } from '../../syntax';
import { spanOf } from '../../text/spans';
import { entryOf } from '../../yaml';
import { sourceOf, type RuleContext } from '../core/context';
import type { Rule, RuleFinding } from '../core/rule';
import { quote } from '../core/wording';

export const mangledSet: Rule = {
  code: 'mangled-set',
  severity: 'warning',
  summary: 'An item of `set` gives the chart something other than what it says.',
  explanation: `\`set\` goes through Helm's \`--set\`. There, each dot of a name starts another key unless it is
written \`\\.\`, and a backslash in a value is an escape. helmfile escapes braces and commas, so \`{a,b}\` stays a
text. Of \`value\`, \`file\` and \`values\` it takes only the first, and a \`value\` of \`null\` sets nothing. Of two
items with one name the later wins. Inline
\`values\` have none of these traps.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./chart
    set:
      - name: annotations.prometheus.io/scrape
        value: enabled
`,
  },
  *check(context) {
    for (const { release } of context.deployed) {
      for (const entry of release.set)
        if (!unknownConditionOnItem(entry.node)) yield* checkEntry(context, entry);
      if (release.set.length > 1) yield* repeated(context, release);
    }
  },
};

/** An item of the release may well override one of its template, so only its own list counts. */
function* repeated(context: RuleContext, { node, set }: LoadedRelease): Iterable<RuleFinding> {
  const own = new Set(itemsOf(node, 'set').filter((item) => !unknownConditionOnItem(item)));
  const earlier = new Map<string, Written<string>>();
  for (const { name, value, node: item } of set) {
    if (!own.has(item) || !value?.value || value.unknown || name === unknownText) continue;
    const first = earlier.get(name);
    earlier.set(name, value);
    if (!first || first.value === value.value) continue;
    // An item under an `if`, or one that an action fills, is a way to override on purpose.
    if (hasAction(sourceOf(context, { ...spanOf(first.origin), end: value.origin.end }))) continue;
    yield {
      span: (entryOf(item, 'name')?.value ?? item).origin,
      message: `${quote(name)} is set twice, and this replaces the earlier value. For a list, use \`values\` in one item.`,
      related: [{ span: first.origin, message: 'This value is lost.' }],
    };
  }
}

function* checkEntry(context: RuleContext, entry: SetEntry): Iterable<RuleFinding> {
  const { name, node, value, file, values, asString } = entry;
  const nameNode = entryOf(node, 'name')?.value;
  // No key of a chart is called `io/name`.
  const tail = /(?<!\\)\.((?:io|com|org|net|dev|sh|co|cloud|app)\/[\w-]+)/.exec(name)?.[1];
  if (nameNode && tail) {
    yield {
      span: nameNode.origin,
      message: `Helm starts another key at each dot, so this makes a nested key ${quote(tail)}. Write \`\\.\` for each dot within a key.`,
    };
  }
  const written = entryOf(node, 'value')?.value;
  const isNull = written?.kind === 'scalar' && written.type === 'null';
  if (
    isNull &&
    !file &&
    values.length === 0 &&
    /^(null|~)$/.test(sourceOf(context, written.origin))
  ) {
    const message =
      'A `value` of `null` sets nothing. To remove the key, write `"null"` in quotes.';
    if (!asString) yield { span: written.origin, message };
  }
  const [first, second] = [
    value?.value && 'value',
    file?.value && !asString && 'file',
    values.length > 0 && 'values',
  ].flatMap((key) => key || []);
  const ignored = second ? entryOf(node, second) : undefined;
  if (ignored) {
    const message = `helmfile takes \`${first}\`, and ignores this. Remove one of the two.`;
    yield { span: ignored.key.origin, message };
  }
  for (const text of value?.value ? [value] : values) {
    // Two backslashes stand for one, and people escape dots and commas out of habit.
    if (/\\[^.,]/.test(text.value.replaceAll('\\\\', ''))) {
      const message =
        'Helm takes a backslash here for an escape, and drops it. Double it, or use inline `values`.';
      yield { span: text.origin, message };
    } else if (/^\{[^{}:"]+\}$/.test(text.value) && !isSensitive(text.node)) {
      const message =
        'helmfile escapes braces, so the chart gets this as one text. For a list, use `values` in this item.';
      yield { span: text.origin, message };
    }
  }
}
