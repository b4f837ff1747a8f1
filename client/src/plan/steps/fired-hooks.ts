// Which of helmfile's hooks a step will fire, if nothing fails.
import type { Deployment, HookSummary, Release, StateFile } from '../../../../common/src/protocol';
import { overridesByState, selectorsInForce } from '../../../../common/src/reach';
import { parseSelectors } from '../../../../common/src/selectors';
import { isStuck } from '../../cluster/model/releases';
import { isInstalled } from '../model/observe';
import type { Address, ReleaseVerb, Step, Subject } from '../model/plan';

/** A hook, with only those of its events that fire, in their order. */
export interface FiredHook extends HookSummary {
  owner: Subject | StateFile;
}

/** A step that Helm itself runs has none. */
export function firedHooks(deployment: Deployment, { action, changes }: Step): FiredHook[] {
  if (action.kind !== 'helmfile') return [];
  const { address, verb, flags } = action;
  const subjects = changes.map(({ subject }) => subject);
  // A run starts no destroy where nothing is installed.
  if (verb === 'destroy' && !subjects.some(mayBeInstalled)) return [];
  // `deps` renders the templates, but prepares no chart and so fires no hook.
  if (verb === 'deps') return [];
  const prepares = !flags.some((flag) => /^--skip-charts(=true)?$/.test(flag));
  const ofStates = (prepares ? loadedStates(deployment, address) : []).flatMap((state) =>
    firing(state, state.hooks, ['prepare', 'cleanup']),
  );
  const ofReleases = address.reached
    .filter(({ hooks }) => hooks.length > 0)
    .flatMap((release) => {
      // A release that is declared twice is one subject, and fires the hooks of both declarations.
      const subject =
        subjects.find((one) => one.release?.id === release.id) ??
        subjects.find(({ target }) => target.name === release.name);
      if (!subject) return [];
      const first = prepares && release.installed ? ['prepare'] : [];
      return firing(subject, release.hooks, [...first, ...eventsOf(verb, release, subject)]);
    });
  return [...ofStates, ...ofReleases];
}

const mayBeInstalled = (subject: Subject) => isInstalled(subject) || !!subject.seen.problem;

function eventsOf(verb: ReleaseVerb, release: Release, subject: Subject): string[] {
  if (verb === 'test') return [];
  if (verb === 'apply') return ['preapply', ...eventsOf('sync', release, subject)];
  if (verb === 'sync' && release.installed) return ['presync', 'postsync', 'cleanup'];
  if (!helmfileFinds(subject)) return ['cleanup'];
  const removal = ['preuninstall', 'postuninstall'];
  return verb === 'sync' ? ['presync', ...removal, 'postsync', 'cleanup'] : removal;
}

/** helmfile uninstalls only what it finds in these statuses. One that was not read may be there. */
function helmfileFinds({ seen: { record, problem } }: Subject): boolean {
  if (!record) return problem !== undefined;
  return record.status === 'deployed' || record.status === 'failed' || isStuck(record.status);
}

function firing(owner: FiredHook['owner'], hooks: HookSummary[], fired: string[]): FiredHook[] {
  return hooks
    .map(({ name, events }) => ({ owner, name, events: fired.filter((e) => events.includes(e)) }))
    .filter(({ events }) => events.length > 0);
}

/** A file fires its own hooks whenever it is loaded, even if none of its releases is selected. */
function loadedStates(deployment: Deployment, { state: start, selectors }: Address): StateFile[] {
  const byState = overridesByState(deployment, start);
  const command = parseSelectors(selectors);
  return deployment.states.filter(({ key }) => {
    const overrides = byState.get(key);
    return overrides && selectorsInForce(command, overrides, deployment.helmfileVersion);
  });
}
