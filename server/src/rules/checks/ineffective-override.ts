// The rule `ineffective-override`, with its explanation, its example and its check.
import type { LostOverride, State } from '../../state';
import { readString } from '../../state/schema';
import { hasAction } from '../../syntax';
import { unknownInText } from '../../template';
import type { RuleFinding, Rule } from '../core/rule';
import { quote } from '../core/wording';

export const ineffectiveOverride: Rule = {
  code: 'ineffective-override',
  severity: 'warning',
  summary: 'A value is written to override another, and loses.',
  explanation: `\`false\`, \`0\` and \`""\` cannot override an inherited template, an earlier part, a
base or inherited \`helmDefaults\`; YAML's \`<<\` has no such limit. \`commonLabels\` and the built-in labels beat a release's own.
A top-level \`namespace\` or \`kubeContext\` beats the release's, and \`helmDefaults.kubeContext\`
beats the environment's. Before helmfile 1.1.8, a base beats later bases and the part that names it.`,
  example: {
    'helmfile.yaml': `templates:
  service:
    chart: ./chart
    installed: true
releases:
  - name: web
    inherit:
      - template: service
    installed: false
`,
  },
  *check(context) {
    for (const { state } of context.visits) {
      for (const lost of state.lostOverrides) {
        const message = describe(lost);
        if (message)
          yield { span: lost.origin, message, related: [{ span: lost.winner, message: wins }] };
      }
      yield* beatenByTopLevel(state, 'namespace');
      yield* beatenByTopLevel(state, 'kubeContext');
      yield* beatenEnvironmentContext(state);
    }
  },
};

const wins = 'This value wins.';

const sources = {
  template: 'an inherited template. Take it out of the template, or merge with `<<`',
  part: 'an earlier part. Change it there',
  base: 'a base. Change it there',
  includer: 'what `inherits` takes from the including file. Change it there',
};

function describe(lost: LostOverride): string | undefined {
  const key = quote(lost.key);
  if (lost.kind === 'zero-value') {
    return `This ${key} has no effect: \`false\`, \`0\` and \`""\` cannot override ${sources[lost.over]}.`;
  }
  if (lost.kind === 'first-wins') {
    return `This ${key} has no effect: your helmfile keeps the first one among bases and the part that names them. Change it there, or set it in a later part.`;
  }
  if (lost.kind !== 'label') return undefined;
  return lost.by === 'common'
    ? `The label ${key} has no effect, because \`commonLabels\` beat a release's own. Remove one of the two.`
    : `The label ${key} has no effect, because helmfile overwrites it with the release's own ${lost.key}. Choose another key.`;
}

function* beatenByTopLevel(state: State, key: 'namespace' | 'kubeContext'): Iterable<RuleFinding> {
  const winner = state.fields.get(key)?.value;
  const inForce = readString(winner);
  if (!winner || !isFixed(inForce)) return;
  for (const { fields } of state.releases) {
    const node = fields.get(key)?.value;
    const own = readString(node);
    if (!node || !isFixed(own) || own === inForce) continue;
    yield {
      span: node.origin,
      message: `This has no effect: the top-level \`${key}\` overrides that of every release, so this one goes to ${quote(inForce)}.`,
      related: [{ span: winner.origin, message: wins }],
    };
  }
}

function* beatenEnvironmentContext(state: State): Iterable<RuleFinding> {
  const own = state.environments.get(state.environment)?.kubeContext;
  const topLevel = state.fields.get('kubeContext');
  const winner = (topLevel ?? state.helmDefaults.get('kubeContext'))?.value;
  const inForce = readString(winner);
  if (!own?.value || own.unknown || !winner || !isFixed(inForce) || own.value === inForce) return;
  yield {
    span: own.origin,
    message: `This has no effect: ${topLevel ? 'the top-level `kubeContext`' : '`helmDefaults.kubeContext`'} beats the environment's, so releases go to ${quote(inForce)}. Remove one of the two.`,
    related: [{ span: winner.origin, message: wins }],
  };
}

function isFixed(text: string | undefined): text is string {
  return !!text && !hasAction(text) && !unknownInText(text);
}
