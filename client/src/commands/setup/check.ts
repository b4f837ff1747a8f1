// The Check Setup command, which looks for programs, plugins and contexts and shows a report.
import { commands, ProgressLocation, window } from 'vscode';
import { distinctBy } from '../../../../common/src/collections';
import type { Deployment } from '../../../../common/src/protocol';
import {
  helmProgram,
  ignoredVariables,
  runEnvironment,
  type Programs,
} from '../../programs/command';
import type { Session } from '../../session/session';
import { folders } from '../../session/settings';
import { showInfo } from '../../ui/notifications';
import {
  contextFindings,
  helmfileFinding,
  helmFinding,
  pluginFinding,
  programFinding,
  reportOf,
  secretsBackendFinding,
  secretsBackendOf,
  type SetupFinding,
} from './findings';
import { ProgramFinder } from './programs';

export function registerCheckSetup(session: Session): void {
  session.command('checkSetup', async () => {
    session.requireTrust('Checking the setup');
    const report = await window.withProgress(
      { location: ProgressLocation.Notification, title: 'Checking programs and contexts' },
      () => check(session),
    );
    await session.documents.show(['Helmfile Setup.txt'], report, { preview: false });
    if (session.connection.connected || session.deployments.entries.length === 0) return;
    void showInfo('No cluster was contacted, since you have not connected yet.', {
      'Connect and Check': async () => {
        await session.connection.connect();
        await commands.executeCommand('helmfileWorkspace.checkSetup');
      },
    });
  });
}

async function check(session: Session): Promise<string> {
  await Promise.all([session.deployments.ready(), session.helmfile.askAgain()]);
  const loads = session.deployments.entries.map(({ shown }) => shown);
  const programs = session.programs();
  const finder = new ProgramFinder(runEnvironment(programs), folders().workspace);
  const { version } = session.helmfile;
  const states = loads.flatMap((load) => load.states);
  const helms = (states.length > 0 ? states : [undefined]).map((state) =>
    helmProgram(programs, version, state),
  );
  const [tools, needs, contexts] = await Promise.all([
    toolFindings(programs, helms, finder, version),
    neededFindings(helms, loads, finder, runEnvironment(programs)),
    clusterFindings(session, loads),
  ]);
  const sections = [
    { title: 'Programs', findings: tools },
    { title: 'Needed by this workspace', findings: needs },
    { title: 'Contexts', findings: contexts },
  ];
  return reportOf(sections.filter(({ findings }) => findings.length > 0));
}

async function toolFindings(
  programs: Programs,
  helms: string[],
  finder: ProgramFinder,
  helmfileVersion: string | undefined,
) {
  const ignored = ignoredVariables(programs).map((name): SetupFinding => ({
    level: 'warning',
    text: `${name} is set`,
    remedy: 'It moves a run in a terminal. Runs from the editor do not get it.',
  }));
  const found = await Promise.all([
    finder.withVersion(programs.helmfile, ['--version']).then(helmfileFinding),
    ...[...new Set(helms)].map(async (helm) =>
      helmFinding(await finder.withVersion(helm, ['version', '--short']), helmfileVersion),
    ),
  ]);
  return [...found, ...ignored];
}

async function neededFindings(
  [helm = 'helm']: string[],
  loads: Deployment[],
  finder: ProgramFinder,
  env: Record<string, string>,
) {
  const needs = loads.flatMap(({ requires, cwd }) => requires.map((need) => ({ ...need, cwd })));
  const unique = distinctBy(needs, ({ kind, name }) => `${kind} ${name}`);
  const plugins = unique.some(({ kind }) => kind === 'plugin')
    ? await finder.run(helm, ['plugin', 'list'])
    : undefined;
  const listing = plugins?.exitCode === 0 ? plugins.stdout : undefined;
  const findings = await Promise.all(
    unique.map(async ({ kind, name, cwd }) =>
      kind === 'plugin'
        ? pluginFinding(name, listing)
        : programFinding(await finder.find(name, cwd)),
    ),
  );
  // helmfile has sops built in for `ref+sops://`, so only the plugin needs the program.
  const decrypts = unique.some(({ kind, name }) => kind === 'plugin' && name === 'secrets');
  const backend = decrypts ? secretsBackendOf(env) : undefined;
  if (backend && !unique.some(({ name }) => name === backend.name))
    findings.push(secretsBackendFinding(await finder.find(backend.name), backend.home));
  const nothing: SetupFinding = { level: 'ok', text: 'No plugin and no other program' };
  return findings.length > 0 || loads.length === 0 ? findings : [nothing];
}

async function clusterFindings(session: Session, loads: Deployment[]): Promise<SetupFinding[]> {
  const clusters = session.clusters();
  clusters.reload();
  if (session.connection.connected) clusters.retry();
  const places = loads
    .flatMap(({ releases }) => releases)
    .filter(
      ({ enabled, unknown }) => enabled && !unknown.some((u) => placeFields.includes(u.field)),
    )
    .map((release) => clusters.resolve(release));
  const targets = places.flatMap(({ target }) => target ?? []);
  const contexts = distinctBy(targets, ({ context }) => context);

  const checked = await Promise.all(
    contexts.map(async ({ context, server }) => {
      const inContext = targets.filter((target) => target.context === context);
      const namespaces = [...new Set(inContext.map(({ namespace }) => namespace))];
      const check = session.connection.connected
        ? await clusters.check({ context, server }, namespaces)
        : undefined;
      return contextFindings(`${context} (${server})`, check);
    }),
  );
  const remedy = 'Mend your kubeconfig, or name another one in helmfileWorkspace.kubeconfig.';
  const problems = [...new Set(places.flatMap(({ problem }) => problem ?? []))];
  return [
    ...problems.map((text): SetupFinding => ({ level: 'problem', text, remedy })),
    ...checked.flat(),
  ];
}

const placeFields = ['namespace', 'kubeContext'];
