// The rule `hook-event`, with its explanation, its example and its check.
import type { LoadedHook } from '../../state';
import { hookEvents } from '../../state/schema';
import { entryOf } from '../../yaml';
import { topLevelEvents } from '../analysis/hooks';
import { certainlyLacks } from '../analysis/missing-values';
import type { RuleContext } from '../core/context';
import type { RuleFinding, Rule } from '../core/rule';
import { didYouMean, nearest, quote, quoteAll } from '../core/wording';
import { correction } from '../fixes/edits';

export const hookEvent: Rule = {
  code: 'hook-event',
  severity: 'warning',
  summary: 'A hook waits for an event that never comes.',
  explanation: `helmfile does not check \`events\`, so a misspelt one just never fires. A release has
${quoteAll(hookEvents)}. The top level has only ${quoteAll(topLevelEvents)}.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./chart
    hooks:
      - events: [pre-sync]
        command: echo
`,
  },
  *check(context) {
    for (const { state } of context.visits) {
      for (const hook of state.hooks) yield* checkHook(context, hook, topLevelEvents);
      for (const { hooks } of state.releases) {
        for (const hook of hooks) yield* checkHook(context, hook, hookEvents);
      }
    }
  },
};

function* checkHook(
  context: RuleContext,
  hook: LoadedHook,
  allowed: readonly string[],
): Iterable<RuleFinding> {
  const command = entryOf(hook.node, 'command');
  if (command && certainlyLacks(hook.node, 'events')) {
    yield { span: command.key.origin, message: 'This hook has no `events`, so it never fires.' };
  }
  for (const { value, origin, unknown } of hook.events) {
    if (unknown || allowed.includes(value)) continue;
    if (hookEvents.includes(value)) {
      const message = `${quote(value)} never fires at the top level, which has only ${quoteAll(allowed)}. Move the hook to a release.`;
      yield { span: origin, message };
      continue;
    }
    const suggestion = nearest(value, allowed);
    yield {
      span: origin,
      message: `${quote(value)} is not an event, so it never fires.${didYouMean(suggestion) || ` Use ${quoteAll(allowed, 'or')}.`}`,
      fixes: () => [correction(context, origin, value, suggestion)],
    };
  }
}
