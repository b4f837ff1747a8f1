// The rule `invalid-value`, with its explanation, its example and its check.
import {
  settingsOf,
  unknownConditionOnEntry,
  unknownContentOf,
  unknownConditionOnItem,
  type Fields,
} from '../../state';
import {
  cascadeModes,
  missingFileHandlers,
  readBool,
  readInt,
  readString,
  serverSideModes,
  trackModes,
} from '../../state/schema';
import { unknownInText } from '../../template';
import { entryOf } from '../../yaml';
import { firingHooks } from '../analysis/hooks';
import { certainlyLacks } from '../analysis/missing-values';
import type { RuleContext } from '../core/context';
import { atFault, severityOf, type Rule, type RuleFinding } from '../core/rule';
import { didYouMean, nearest, quote, quoteAll } from '../core/wording';
import { correction } from '../fixes/edits';

export const invalidValue: Rule = {
  code: 'invalid-value',
  severity: 'error',
  summary: 'A value has the right type, but is not one that helmfile or Helm can use.',
  explanation: `This covers a word that is not among a key's choices, keys that exclude each other, a
hook without a command or under \`HELMFILE_DISABLE_HOOKS\`, a repository without an address, a base with \`bases\` of its own, and a glob
in a release's \`values\` that matches several files. A wrong \`missingFileHandler\`, \`cascade\` or
\`trackMode\` is a warning, since a sync gets past it.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./chart
    updateStrategy: reinstall
`,
  },
  *check(context) {
    yield* refusedAtLoad(context);
    yield* uncheckedChoices(context);
    yield* refusedAtSync(context);
    yield* unusableHooks(context);
    yield* disabledHooks(context);
    yield* unusableRepositories(context);
  },
};

function* refusedAtLoad(context: RuleContext): Iterable<RuleFinding> {
  for (const { fault } of context.faultsOf('invalid-choice')) {
    yield { ...badChoice(context, fault.key, fault, fault.choices), severity: severityOf(fault) };
  }
  for (const { fault } of context.faultsOf('flag-conflict')) {
    const flag =
      fault.key === 'namespace'
        ? '`-n` or `HELMFILE_NAMESPACE`'
        : '`--kube-context` or `HELMFILE_KUBE_CONTEXT`';
    const message = `helmfile refuses a top-level \`${fault.key}\` together with ${flag}, which is set here. Remove one of the two.`;
    yield { ...atFault(fault), message };
  }
  for (const [kind, message] of refusals) {
    for (const { fault } of context.faultsOf(kind)) {
      yield { ...atFault(fault), message };
    }
  }
}

const refusals = [
  ['nested-base', 'A base cannot have `bases` of its own. List them all in the state file.'],
  ['inherits-without-path', 'An item with `inherits` needs a `path`. Add one.'],
  ['bad-glob', 'This glob is malformed. Close each `[` with `]`.'],
  [
    'ambiguous-glob',
    "A glob in a release's values must match one file, and this one matches several. List them one by one.",
  ],
  [
    'remote-disabled',
    '`HELMFILE_DISABLE_INSECURE_FEATURES` is set, so helmfile refuses remote files. Use a local copy, or unset it.',
  ],
] as const;

function* uncheckedChoices(context: RuleContext): Iterable<RuleFinding> {
  const { legacyTrackMode } = settingsOf(context.load.options).has;
  const modes = trackModes.filter((mode) => legacyTrackMode || mode !== 'helm-legacy');
  const unchecked = [
    ['missingFileHandler', missingFileHandlers, 'helmfile will fail on the first missing file.'],
    ['cascade', cascadeModes, 'Helm will refuse to uninstall with it.'],
    ['trackMode', modes, 'It does not turn tracking on.'],
  ] as const;
  for (const { state } of context.visits) {
    const holders: Fields[] = [
      state.fields,
      state.helmDefaults,
      ...state.releases.map(({ fields }) => fields),
    ];
    for (const [key, choices, effect] of unchecked) {
      const nodes = holders.map((fields) => fields.get(key)?.value);
      if (key === 'missingFileHandler')
        nodes.push(state.environments.get(state.environment)?.missingFileHandler?.node);
      for (const node of nodes) {
        const value = readString(node);
        if (!node || !value || choices.includes(value) || unknownInText(value)) continue;
        const finding = badChoice(context, key, { origin: node.origin, value }, choices);
        yield { ...finding, severity: 'warning', message: `${finding.message} ${effect}` };
      }
    }
  }
}

function badChoice(
  context: RuleContext,
  key: string,
  { origin, value }: { origin: RuleFinding['span']; value: string },
  choices: readonly string[],
): RuleFinding {
  const isPrefix = (a: string, b: string) =>
    a.length > 2 && b.toLowerCase().startsWith(a.toLowerCase());
  const suggestion =
    nearest(value, choices) ??
    choices.find((choice) => isPrefix(value, choice) || isPrefix(choice, value));
  return {
    span: origin,
    message: `\`${key}\` takes ${quoteAll(choices, 'or')}, not ${quote(value)}.${choices.length > 1 ? didYouMean(suggestion) : ''}`,
    fixes: () => [correction(context, origin, value, suggestion)],
  };
}

const exclusive = [
  ['forceConflicts', 'force'],
  ['rollbackOnFailure', 'atomic'],
] as const;

function* refusedAtSync(context: RuleContext): Iterable<RuleFinding> {
  const { has } = settingsOf(context.load.options);
  for (const { release, visit } of context.deployed) {
    const setting = (key: string) => {
      const entry = release.fields.get(key) ?? visit.state.helmDefaults.get(key);
      return entry && !unknownConditionOnEntry(entry.value) ? entry : undefined;
    };
    for (const [key, otherKey] of exclusive) {
      const [one, other] = [setting(key), setting(otherKey)];
      if (!one || !other || !readBool(one.value) || !readBool(other.value)) continue;
      yield {
        span: one.key.origin,
        message: `\`${key}\` and \`${otherKey}\` exclude each other. Turn one of them off.`,
        related: [{ span: other.key.origin, message: `\`${otherKey}\` is set here.` }],
      };
    }
    const mode = setting('serverSide')?.value;
    const value = readString(mode);
    if (mode && value && !serverSideModes.includes(value) && !unknownInText(value)) {
      yield badChoice(context, 'serverSide', { origin: mode.origin, value }, serverSideModes);
    }
    const retries = has.passesWaitRetries ? setting('waitRetries') : undefined;
    if (retries && (readInt(retries.value) ?? 0) > 0 && readBool(setting('wait')?.value)) {
      yield {
        span: retries.key.origin,
        message:
          'Your helmfile passes `waitRetries` on as a flag that Helm does not have. Remove it.',
      };
    }
  }
}

function* unusableHooks(context: RuleContext): Iterable<RuleFinding> {
  for (const { hook, stopsRun } of firingHooks(context)) {
    const severity = stopsRun ? 'error' : 'warning';
    const apply = entryOf(hook.node, 'kubectlApply');
    const events = entryOf(hook.node, 'events');
    if (
      apply?.value.kind === 'map' &&
      !unknownContentOf(apply.value, 'filename') &&
      !unknownContentOf(apply.value, 'kustomize')
    ) {
      if (!entryOf(apply.value, 'filename') !== !entryOf(apply.value, 'kustomize')) continue;
      const message = '`kubectlApply` needs exactly one of `filename` and `kustomize`.';
      yield { span: apply.key.origin, severity, message };
    } else if (
      events &&
      certainlyLacks(hook.node, 'kubectlApply') &&
      certainlyLacks(hook.node, 'command')
    ) {
      const message = 'This hook has nothing to run. Add `command` or `kubectlApply`.';
      yield { span: events.key.origin, severity, message };
    }
  }
}

/** helmfile refuses as soon as it looks for hooks to fire, whatever their events are. */
function* disabledHooks(context: RuleContext): Iterable<RuleFinding> {
  if (!settingsOf(context.load.options).hooksDisabled) return;
  const owners = [
    ...context.visits.flatMap(({ state }) => (state.skipped ? [] : state)),
    ...context.deployed.map(({ release }) => release),
  ];
  for (const { hooks } of owners) {
    const node = hooks.find((hook) => !unknownConditionOnItem(hook.node))?.node;
    if (node?.kind !== 'map') continue;
    yield {
      span: (node.entries[0]?.key ?? node).origin,
      message:
        '`HELMFILE_DISABLE_HOOKS` is set, so helmfile fails on this hook. Remove the hook, or unset it.',
    };
  }
}

function* unusableRepositories(context: RuleContext): Iterable<RuleFinding> {
  for (const { state } of context.visits) {
    for (const { node, name } of state.repositories) {
      if (
        !name ||
        unknownConditionOnItem(node) ||
        !certainlyLacks(node, 'url') ||
        !certainlyLacks(node, 'managed')
      )
        continue;
      yield {
        span: name.origin,
        message: `The repository ${quote(name.value)} has no \`url\`, so Helm cannot add it.`,
      };
    }
  }
}
