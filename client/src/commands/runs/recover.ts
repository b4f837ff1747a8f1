// The Recover command: diagnoses the chosen releases, and runs the remedy that the user picks.
import { CancellationError, ProgressLocation, window } from 'vscode';
import type { Deployment } from '../../../../common/src/protocol';
import { targetKey } from '../../cluster/model/types';
import { describeRecord, observe } from '../../plan/model/observe';
import { nameOf } from '../../plan/model/plan';
import { titleOf } from '../../plan/titles';
import { KnownSecrets } from '../../programs/known-secrets';
import { diagnose, orderFor, type ReleaseDiagnosis } from '../../recovery/diagnosis';
import { groupAlike, offerOf } from '../../recovery/offer';
import type { Remedy } from '../../recovery/remedies';
import { unfinished } from '../../run/deploy';
import type { Session } from '../../session/session';
import { showInfo, Refusal } from '../../ui/notifications';
import { plainLabel } from '../../ui/plain-text';
import { pickSeveral, prompts } from '../../ui/prompts';
import { mapInParallel } from '../../util/concurrency';
import { isRunsNode } from '../../views/runs/nodes';
import { chosenRows, parseArguments } from '../choosing/arguments';
import { orWholeFile } from '../choosing/pickers';
import { chooseReleasesToRun } from '../choosing/releases';
import { placedRows, type Placed } from './placed-rows';
import { defaultOptions } from './settings';
import { allowRuns, ordersIntent, startRun } from './start';

/** The dialog that explains the trouble is also the confirmation: choosing a remedy starts it. */
export async function recover(session: Session, args: unknown[]): Promise<void> {
  session.requireTrust('Recovering a release');
  await allowRuns(session);
  const isAsked = parseArguments(args).kind === 'none';
  for (const [deployment, candidates] of await candidatesOf(session, args)) {
    const troubled = await diagnoseAll(session, deployment, candidates);
    if (troubled.length === 0) {
      void showInfo(`Nothing to recover in ${deployment.environment}: no chosen release is stuck.`);
      continue;
    }
    const choices: [ReleaseDiagnosis, Remedy][] = [];
    for (const group of groupAlike(isAsked ? await pickSome(troubled) : troubled)) {
      choices.push(...(await chooseRemedy(session, deployment, group)));
    }
    const orders = choices.map(([diagnosis, remedy]) => orderFor(diagnosis, remedy));
    // One stray click must not remove a release that is serving.
    const agreed = !choices.some(([, { id }]) => id === 'uninstall' || id === 'forget');
    await startRun(session, ordersIntent('recover', deployment, orders), { agreed });
  }
}

async function candidatesOf(session: Session, args: unknown[]): Promise<[Deployment, Placed[]][]> {
  const nodes = chosenRows(args).filter(isRunsNode);
  if (nodes[0]) {
    const { run } = nodes[0];
    const subjects = nodes
      .filter((node) => node.run === run)
      .flatMap((node) => (node.kind === 'runRelease' ? node.subject : unfinished(run)));
    return [[run.plan.deployment, subjects]];
  }
  if (placedRows(args, ({ release }) => !release).size > 0)
    return [...placedRows(args, () => true)];
  const request = await orWholeFile(session, args, 'Recover');
  return (await chooseReleasesToRun(session, request, 'Recover')).map(
    ({ deployment, releases }) => {
      const placed = releases.map((release) => ({
        release,
        ...session.clusters().resolve(release),
      }));
      const problem = placed.every(({ target }) => !target) && placed[0]?.problem;
      if (problem) throw new Refusal(problem);
      return [
        deployment,
        placed.flatMap(({ release, target }) => (target ? { release, target } : [])),
      ];
    },
  );
}

async function diagnoseAll(
  session: Session,
  deployment: Deployment,
  candidates: Placed[],
): Promise<ReleaseDiagnosis[]> {
  const clusters = session.clusters();
  const { timeout } = defaultOptions('recover');
  const enabledLast = candidates.toSorted(
    (a, b) => Number(!!a.release?.enabled) - Number(!!b.release?.enabled),
  );
  const distinct = [...new Map(enabledLast.map((one) => [targetKey(one.target), one])).values()];
  const options = { location: ProgressLocation.Window, title: 'Reading the history' };
  return window.withProgress(options, async () => {
    const seen = await observe(
      clusters,
      distinct.map(({ target }) => target),
    );
    const troubled = distinct.filter(
      ({ target }) => (seen(target).record?.status ?? 'deployed') !== 'deployed',
    );
    const [problem] = distinct.flatMap(({ target }) => seen(target).problem ?? []);
    if (problem && troubled.length === 0)
      throw new Refusal(`The cluster could not be asked. ${problem}`);
    for (const candidate of troubled) {
      const run = session.runs.runOf(candidate.target);
      if (run)
        throw new Refusal(
          `${nameOf(candidate)} is in the hands of "${titleOf(run.plan)}". Let it end, or stop it.`,
        );
    }
    const current = await session.deployments.withSecrets(deployment);
    const secrets = new KnownSecrets({ env: session.programs().env, args: [] }, current);
    const found = await mapInParallel(troubled, ({ target, release }) => {
      const declared = current.releases.find(({ key }) => key === release?.key) ?? release;
      return diagnose(clusters, target, declared, timeout, secrets);
    });
    return found.filter((diagnosis) => diagnosis !== undefined);
  });
}

async function pickSome(diagnoses: ReleaseDiagnosis[]): Promise<ReleaseDiagnosis[]> {
  if (diagnoses.length === 1) return diagnoses;
  const items = diagnoses.map((diagnosis) => ({
    label: plainLabel(nameOf(diagnosis)),
    description: describeRecord(diagnosis),
    picked: true,
    diagnosis,
  }));
  const picked = await pickSeveral(items, { title: 'Recover', placeHolder: 'Tick the releases' });
  return picked.map(({ diagnosis }) => diagnosis);
}

async function chooseRemedy(session: Session, deployment: Deployment, group: ReleaseDiagnosis[]) {
  const where = `${deployment.environment} (${session.nameOf(deployment.entry)})`;
  const { question, detail, titles } = offerOf(group, where);
  const chosen = await prompts.ask(question, detail, titles);
  if (chosen === undefined) throw new CancellationError();
  return group.flatMap((diagnosis) =>
    diagnosis.remedies
      .filter(({ title }) => title === chosen)
      .map((remedy): [ReleaseDiagnosis, Remedy] => [diagnosis, remedy]),
  );
}
