// Finds the hooks that a run fires, and the faults in their templates. helmfile renders a hook's
// command and arguments only when the hook fires, so no load meets those faults.
import { cached } from '../../../../common/src/collections';
import {
  unknownConditionOnItem,
  type LoadedHook,
  type LoadedRelease,
  type State,
  type Visit,
  type Written,
} from '../../state';
import { hookEvents } from '../../state/schema';
import { hasAction } from '../../syntax';
import { parse, render, Struct, Unknown, type TemplateHost } from '../../template';
import { nameOf } from '../../text/paths';
import { sourceOf, type FaultOwner, type FaultWithOwner, type RuleContext } from '../core/context';
import type { RuleFinding } from '../core/rule';

export const topLevelEvents = ['prepare', 'cleanup'];

export interface FiringHook extends FaultOwner {
  readonly visit: Visit;
  readonly hook: LoadedHook;
  /**
   * Whether a failure of the hook stops the run. It is false under an unknown condition, and for a
   * release's `cleanup`, whose failure is only logged.
   */
  readonly stopsRun: boolean;
}

/** The hooks that some run fires. One that several releases of a state share comes once. */
export function firingHooks(context: RuleContext): FiringHook[] {
  const topLevel = context.visits.flatMap((visit) =>
    visit.state.hooks
      .filter((hook) => firesOn(hook, topLevelEvents))
      .map((hook) => ({ hook, visit, stopsRun: !unknownConditionOnItem(hook.node) })),
  );
  const seen = new Set<string>();
  const own = context.deployed.flatMap(({ release, visit }) =>
    release.hooks.flatMap((hook) => {
      const place = `${visit.state.key}\n${hook.node.origin.file}\n${hook.node.start}`;
      if (!firesOn(hook, hookEvents) || seen.has(place)) return [];
      seen.add(place);
      const isOnlyCleanup = hook.events.every(({ value }) => value === 'cleanup');
      const stopsRun = !unknownConditionOnItem(hook.node) && !isOnlyCleanup;
      return { hook, visit, release, stopsRun };
    }),
  );
  return [...topLevel, ...own];
}

function firesOn(hook: LoadedHook, events: readonly string[]): boolean {
  return hook.events.some(({ value }) => events.includes(value));
}

const namedFiles = new WeakMap<State, Map<string, LoadedHook>>();

/** A hook of any release whose arguments mention a file of this name. */
function hookNaming(state: State, name: string): LoadedHook | undefined {
  const hooks = cached(namedFiles, state, () => {
    const wordsOf = ({ args }: LoadedHook) =>
      args.flatMap(({ value }) => value.split(/[\s/"'=<>;]+/));
    const all = state.releases.flatMap((release) => release.hooks);
    return new Map(all.flatMap((hook) => wordsOf(hook).map((word) => [word, hook])));
  });
  return hooks.get(name);
}

export function hookFaults(context: RuleContext): FaultWithOwner<'template'>[] {
  return firingHooks(context).flatMap((firing) =>
    [firing.hook.command, ...firing.hook.args].flatMap((word) =>
      word && hasAction(word.value) && !word.unknown && !unknownConditionOnItem(word.node)
        ? faultsOfWord(context, firing, word)
        : [],
    ),
  );
}

function faultsOfWord(
  context: RuleContext,
  firing: FiringHook,
  word: Written<string>,
): FaultWithOwner<'template'>[] {
  const { visit, release, stopsRun } = firing;
  const { origin, value } = word;
  const values = visit.state.values;
  const later = new Unknown('it is known when the hook fires', origin);
  const data = new Struct('hook data', {
    Environment: new Struct('environment.Environment', {
      Name: later,
      KubeContext: later,
      Values: later,
      Defaults: later,
      CLIOverrides: later,
    }),
    Namespace: later,
    Event: new Struct('event.event', { Name: later, Error: later }),
    HelmfileCommand: later,
    ...(release && { Release: later, Values: values }),
  });
  const index = sourceOf(context, origin).indexOf(value);
  const template = parse(value, origin.file, origin.start + Math.max(index, 0));
  return render(template, data, hostOfUnknowns(later), { inline: true })
    .faults.filter(({ kind }) => kind !== 'unknown-template')
    .map((fault) => ({
      visit,
      release,
      fault: {
        kind: 'template',
        fault,
        origin: index < 0 ? origin : fault.span,
        stops: stopsRun ? 'run' : 'nothing',
        use: 'release-field',
        values,
      },
    }));
}

/**
 * A host that answers everything with an unknown, because an earlier hook may have made any file.
 */
function hostOfUnknowns(unknown: Unknown): TemplateHost {
  const answer = () => unknown;
  return { readFile: answer, readDir: answer, stat: answer, env: answer, partials: () => [] };
}

/**
 * Lowers a finding to a warning where a hook may create the file, since the file is read only after
 * that hook has fired.
 */
export function allowForHooks(
  finding: RuleFinding,
  path: string,
  visit?: Visit,
  release?: LoadedRelease,
): RuleFinding {
  if (!visit || !release || finding.severity === 'warning') return finding;

  const maker =
    visit.state.hooks.find((hook) => firesOn(hook, ['prepare'])) ??
    release.hooks.find((hook) => firesOn(hook, ['prepare', 'preapply', 'presync'])) ??
    hookNaming(visit.state, nameOf(path));
  if (!maker) return finding;
  return {
    ...finding,
    severity: 'warning',
    message: `${finding.message} helmfile fails unless a hook creates it.`,
    related: [{ span: (maker.command ?? maker.node).origin, message: 'This hook runs first.' }],
  };
}
