// The ways into a run. All of them lead through the same plan, guards and confirmation.
import { CancellationError } from 'vscode';
import type { Deployment, Release } from '../../../../common/src/protocol';

import { readOptions, type OptionOverrides } from '../../plan/model/options';
import { isSyncing, type Intent, type ReleaseOrder, type ReleaseVerb } from '../../plan/model/plan';
import { decisiveUnknown } from '../../plan/steps/inputs';
import { Needs } from '../../plan/model/needs';
import { verbs } from '../../plan/titles';
import { deploy } from '../../run/deploy';
import type { Run } from '../../run/run';
import type { Session } from '../../session/session';
import { Refusal } from '../../ui/notifications';
import { isMap } from '../../util/untyped';
import { chooseReleasesToRun, type ChosenReleases } from '../choosing/releases';
import { confirm } from './confirm';
import { announceResult, showProgress } from './notifications';
import { placedRows } from './placed-rows';
import { defaultOptions, hostOf } from './settings';

export interface RunHooks {
  /** The user has just agreed to exactly this, and is asked again only if the plan brings news. */
  agreed?: boolean;
  queued?: (run: Run) => void;
}

/** Resolves when the run is over, or with nothing if the user declined. */
export async function startRun(session: Session, intent: Intent, hooks: RunHooks = {}) {
  if (intent.operation === 'deps') session.requireTrust('Updating a lock file');
  else await allowRuns(session);
  const host = hostOf(session);
  const run = await deploy(host, session.runs, intent, {
    confirm: (next, again) => confirm(session, host, next, { again, agreed: !!hooks.agreed }),
    queued: (queued) => {
      hooks.queued?.(queued);
      showProgress(session, queued);
    },
    ended: announceResult,
  });
  return run;
}

/** Checks trust, and takes the command as permission to contact clusters and to log in again. */
export async function allowRuns(session: Session): Promise<void> {
  session.requireTrust('Changing a cluster');
  await session.connection.connect();
  session.clusters().retry();
}

/** Entry files are confirmed and run one after another, so that the concurrency limit holds across them. */
export async function runVerb(
  session: Session,
  verb: ReleaseVerb,
  args: unknown[],
  hooks?: RunHooks,
) {
  const { title, doing } = verbs[verb];
  session.requireTrust(doing.replace(/^./, (letter) => letter.toUpperCase()));
  const read = readOptions(isMap(args[0]) ? args[0] : {});
  if (read.fault)
    throw new Refusal(`${title}: "${read.fault.name}" must be ${read.fault.expected}.`);
  let run: Run | undefined;
  for (const chosen of await chooseReleasesToRun(session, args, title)) {
    run = await startRun(session, await intentFor(session, verb, chosen, read.overrides), hooks);
    if (!run || run.ending) break;
  }
  return run;
}

export async function syncReleases(session: Session, deployment: Deployment, releases: Release[]) {
  await startRun(session, await intentFor(session, 'sync', { deployment, releases, whole: false }));
}

/** For rows that helmfile cannot reach: releases that no file declares, and disabled ones. */
export async function uninstall(session: Session, args: unknown[]): Promise<void> {
  session.requireTrust('Uninstalling');
  const groups = placedRows(args, ({ release }) => !release?.enabled);
  if (groups.size === 0)
    throw new Refusal('Choose a release that is disabled, or one under "Not declared".');
  for (const [deployment, rows] of groups) {
    const orders = rows.map(({ target }): ReleaseOrder => ({
      target,
      moves: [{ kind: 'uninstall', hooks: true }],
    }));
    if (!(await startRun(session, ordersIntent('uninstall', deployment, orders)))) return;
  }
}

export function ordersIntent(
  operation: 'uninstall' | 'rollback' | 'recover',
  { entry, environment }: Deployment,
  orders: ReleaseOrder[],
): Intent {
  return { operation, entry, environment, orders, options: defaultOptions(operation) };
}

async function intentFor(
  session: Session,
  verb: ReleaseVerb,
  targets: ChosenReleases,
  overrides?: OptionOverrides,
) {
  const options = { ...defaultOptions(verb), ...overrides };
  const { entry, environment } = targets.deployment;
  const unsure = dependsOnUnknowns(verb, targets, options.includeNeeds);
  const releases = unsure ? await resolved(session, verb, targets) : targets.releases;
  // That a destroy leaves disabled releases alone is worth a note in its plan. A sync's is not.
  const chosen =
    targets.whole && verb !== 'destroy' ? releases.filter(({ enabled }) => enabled) : releases;
  const keys = chosen.map(({ key }) => key);
  return { operation: verb, entry, environment, options, keys } satisfies Intent;
}

function dependsOnUnknowns(
  verb: ReleaseVerb,
  { deployment, releases, undecided }: ChosenReleases,
  includeNeeds: boolean,
) {
  const needed = isSyncing(verb) && includeNeeds ? new Needs(deployment).of(releases) : [];
  const hidesDependents = ({ unknown }: Release) => unknown.some(({ field }) => field === 'needs');
  return (
    undecided ||
    deployment.gaps.length > 0 ||
    [...releases, ...needed].some(decisiveUnknown) ||
    (verb === 'destroy' && deployment.releases.some(hidesDependents))
  );
}

/** The same choice, made again in what the real helmfile loads. */
async function resolved(
  session: Session,
  verb: ReleaseVerb,
  targets: ChosenReleases,
): Promise<Release[]> {
  const deployment = await session.resolveUnknowns(targets.deployment);
  if (!deployment) throw new CancellationError();
  const { entry: file, environment, releases } = deployment;
  const { selectors, whole } = targets;
  if (whole) return releases;
  if (selectors) {
    const again = await chooseReleasesToRun(
      session,
      [{ file, environment, selectors }],
      verbs[verb].title,
    );
    if (again.some((one) => one.undecided))
      throw new Refusal(
        `It is not known which releases match ${selectors.join(' or ')}. Choose them in the tree.`,
      );
    return again.flatMap((one) => one.releases);
  }
  return targets.releases.map((chosen) => {
    const place = JSON.stringify(chosen.declaration);
    const [sole, rival] = releases.filter(
      ({ declaration }) => JSON.stringify(declaration) === place,
    );
    const found = releases.find(({ key }) => key === chosen.key) ?? (rival ? undefined : sole);
    if (found) return found;
    throw new Refusal(`helmfile gives other releases than ${chosen.id}. Choose again in the tree.`);
  });
}
