// A workspace, a namespace of its own, and everything of the extension but the editor.
import { execa } from 'execa';
import { randomBytes } from 'node:crypto';
import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { parse, stringify } from 'yaml';
import { createClusters } from '../../../client/src/cluster/clusters';
import type { Guards, RunHost } from '../../../client/src/plan/model/host';
import type { Intent, ReleaseOrder, RunOptions } from '../../../client/src/plan/model/plan';
import { prepare } from '../../../client/src/plan/prepare';
import { PreviewCache } from '../../../client/src/preview/cache';
import { runEnvironment } from '../../../client/src/programs/command';
import { Leftovers } from '../../../client/src/recovery/leftovers';
import { describeProgress } from '../../../client/src/run/execution/progress';
import { RunQueue } from '../../../client/src/run/queue';
import { Run } from '../../../client/src/run/run';
import { helmfileHas } from '../../../common/src/capabilities';
import { createService } from '../../../server/src/service';
import type { Cluster } from '../../rig/cluster';
import { tempFolder, writeFiles } from '../../rig/files';
import { helm, helmfile, isolatedEnv } from '../../rig/helmfile';
import { waitFor } from '../../rig/processes';
import { helmfileVersion, helmVersions, newestHelm, tool } from '../../rig/tools';
import { keeperBundle } from './bundles';
import { chart } from './chart';

export type Stage = Awaited<ReturnType<typeof createStage>>;

export { helmVersions, newestHelm };

/** One line of `releases`, in the stage's namespace. */
export function release(name: string, values: object = {}, fields: object = {}) {
  return { name, namespace: 'NS', chart: './chart', values: [values], ...fields };
}

/** Objects are written as YAML. `NS` stands for the stage's namespace. */
export type Files = Record<string, string | object>;

export async function createStage(cluster: Cluster, version: 3 | 4, files: Files) {
  const namespace = `runs-${randomBytes(4).toString('hex')}`;
  const folder = writeFiles(chart);
  const write = (more: Files) => {
    for (const [path, content] of Object.entries(more)) {
      const text = typeof content === 'string' ? content : stringify(content, { lineWidth: 0 });
      writeFiles({ [path]: text.replace(/\bNS\b/g, namespace) }, folder);
    }
    service?.recheckDisk();
  };
  let service: ReturnType<typeof createService> | undefined = undefined;
  write(files);
  await cluster.request('POST', '/api/v1/namespaces', { metadata: { name: namespace } });

  const kubeconfig = join(writeFiles({ config: readFileSync(cluster.kubeconfig) }), 'config');
  const spy = await spyOnHelm(version);
  const bareEnv = await isolatedEnv({ helm: version, kubeconfig });
  const env: Record<string, string> = { ...bareEnv, PATH: spy.folder + delimiter + bareEnv.PATH };
  const programs = { helmfile: 'helmfile', env };
  const clusters = createClusters({ env: runEnvironment(programs), cwd: folder });
  const loader = (service = createService({
    folders: [folder],
    variables: env,
    client: { helmfileVersion },
    onDiagnostics: () => {},
    onChanged: () => {},
    onError: (error) => {
      throw error;
    },
  }));
  const guards: Guards = {
    readOnly: false,
    protectedEnvironments: [],
    protectedContexts: [],
    neverDestroy: [],
    extraContexts: [],
  };
  const settings = { verifyTimeout: 120 };
  let servers = {};
  const previews = new PreviewCache();
  const leftovers = new Leftovers(() => clusters, { get: () => [], set: async () => {} });
  const host: RunHost = {
    clusters,
    programs: () => programs,
    guards: () => guards,
    knownServers: { get: () => servers, set: async (value) => void (servers = value) },
    load: async (entry, environment) =>
      loader.deployment({ entry, environment, withSecrets: true }),
    previewedVersion: (deployment, release) => previews.versionOf(deployment, release),
    remains: () => leftovers.remains(),
    verifyTimeout: () => settings.verifyTimeout,
    clusterSettings: () => ({ env: runEnvironment(programs), cwd: folder }),
    keeperScript: await keeperBundle(),
    hasGate: true,
    storageFolder: tempFolder(),
  };
  const queue = new RunQueue();
  queue.onDidChange(() => queue.runs.forEach((run) => leftovers.record(run)));
  const entry = join(folder, Object.keys(files)[0]!.split('/')[0]!);
  const deployment = () => loader.deployment({ entry, environment: 'default' });
  const target = (name: string) => clusters.resolve({ kubeContext: '', namespace, name }).target!;
  const common = (options: Partial<RunOptions>) => ({
    entry,
    environment: 'default',
    options: { ...plainOptions, ...options },
  });

  /** `names` are names or helmfile's ids. By default, every release. */
  const intent = (
    operation: 'sync' | 'destroy',
    names?: string[],
    options: Partial<RunOptions> = {},
  ): Intent => {
    const chosen = deployment().releases.filter(
      (one) => !names || names.includes(one.name) || names.includes(one.id),
    );
    return { operation, keys: chosen.map(({ key }) => key), ...common(options) };
  };
  const start = async (wanted: Intent, typedNames: string[] = []) => {
    const run = new Run(host, { ...(await prepare(host, wanted)), typedNames });
    return { run, ended: queue.execute(run).then(() => run) };
  };
  const execute = async (wanted: Intent) => (await start(wanted)).ended;

  /** Every record of a namespace, as the API server has it, oldest revision first. */
  async function records(where = namespace) {
    const path = `/api/v1/namespaces/${where}/secrets?labelSelector=owner%3Dhelm`;
    const { items } = (await cluster.request('GET', path)).body as {
      items: {
        metadata: {
          resourceVersion: string;
          labels: { name: string; status: string; version: string };
        };
      }[];
    };
    return items
      .map(({ metadata: { labels, resourceVersion } }) => ({ ...labels, resourceVersion }))
      .sort((a, b) => +a.version - +b.version);
  }
  /** The newest status of each release of a namespace. */
  async function statuses(where = namespace): Promise<Record<string, string>> {
    return Object.fromEntries((await records(where)).map(({ name, status }) => [name, status]));
  }
  const jobPath = (name: string) => `/apis/batch/v1/namespaces/${namespace}/jobs/${name}-hook`;
  const hookStarted = (name: string) =>
    waitFor(
      `the hook of ${name}`,
      async () => (await cluster.request('GET', jobPath(name))).status === 200,
    );

  return {
    ...{
      namespace,
      folder,
      env,
      kubeconfig,
      host,
      clusters,
      queue,
      guards,
      settings,
      spy,
      previews,
    },
    ...{ write, deployment, target, intent, start, execute, records, statuses, hookStarted },
    service: loader,
    leftovers,
    plan: async (wanted: Intent) => (await prepare(host, wanted)).plan,
    sync: (names?: string[], options?: Partial<RunOptions>) =>
      execute(intent('sync', names, options)),
    destroy: (names?: string[], options?: Partial<RunOptions>) =>
      execute(intent('destroy', names, options)),
    orders: (orders: ReleaseOrder[], options: Partial<RunOptions> = {}): Intent => ({
      operation: 'recover',
      orders,
      ...common(options),
    }),
    /** The bare tools, as in a terminal. */
    helmfile: (...args: string[]) => helmfile(args, { cwd: folder, env }),
    helm: (...args: string[]) =>
      helm([...args, `--namespace=${namespace}`], { cwd: folder, env: bareEnv }),
    /** Runs a bare tool in a group of its own, and signals that once the release's hook is running. */
    async cutShort(name: string, signal: NodeJS.Signals, program: string, ...args: string[]) {
      const all = program === 'helm' ? [...args, `--namespace=${namespace}`] : args;
      const child = execa(program, all, {
        cwd: folder,
        env: bareEnv,
        extendEnv: false,
        detached: true,
        reject: false,
      });
      await hookStarted(name);
      process.kill(-child.pid!, signal);
      await child;
    },
    exists: async (plural: string, name: string) =>
      (await cluster.request('GET', `/api/v1/namespaces/${namespace}/${plural}/${name}`)).status ===
      200,
    /** Does a node's work: lets the Pod of the release's hook succeed. */
    async finishHook(name: string) {
      const pods = `/api/v1/namespaces/${namespace}/pods`;
      const pod = await waitFor(`a Pod of the hook of ${name}`, async () => {
        const job = (await cluster.request('GET', jobPath(name))).body as {
          metadata: { uid?: string };
        };
        const selector = `batch.kubernetes.io/controller-uid%3D${job.metadata.uid}`;
        const { body } = await cluster.request('GET', `${pods}?labelSelector=${selector}`);
        return (body as { items: { metadata: { name: string } }[] }).items[0]?.metadata.name;
      });
      await cluster.request('PATCH', `${pods}/${pod}/status`, { status: { phase: 'Succeeded' } });
    },
    async deleteHook(name: string) {
      await cluster.request('DELETE', `${jobPath(name)}?propagationPolicy=Background`);
    },
    editKubeconfig(edit: (config: KubeconfigText) => void) {
      const config = parse(readFileSync(kubeconfig, 'utf8')) as KubeconfigText;
      edit(config);
      writeFiles({ config: stringify(config) }, join(kubeconfig, '..'));
    },
    dispose() {
      for (const run of queue.runs) run.end('kill');
      clusters.dispose();
      loader.dispose();
    },
  };
}

interface KubeconfigText {
  'current-context': string;
  clusters: { name: string; cluster: { server: string } }[];
  users: { name: string; user: { token: string } }[];
  contexts: { name: string; context: { cluster: string; user: string; namespace?: string } }[];
}

const plainOptions: RunOptions = {
  concurrency: 4,
  includeNeeds: false,
  wait: false,
  timeout: 0,
  cascade: '',
  skipDeps: true,
  args: { sync: [], destroy: [] },
};

/** A second context on the same server, whose default namespace tells where a release went. */
export function addContext(stage: Stage, name: string, namespace: string) {
  stage.editKubeconfig(({ contexts }) => {
    contexts.push({ name, context: { ...contexts[0]!.context, namespace } });
  });
}

/** An action for a hook to render. Where helmfile takes every state file for a template, it is escaped. */
export function hookAction(expression: string): string {
  const action = `{{ ${expression} }}`;
  return helmfileHas(helmfileVersion, 'rendersEveryFile') ? `{{\`${action}\`}}` : action;
}

/** A helmfile hook that runs a line of shell, which gets `args` as `$1` and so on. */
export function hook(event: string, script: string, ...args: string[]) {
  return { events: [event], command: 'sh', args: ['-c', script, 'hook', ...args] };
}

/** Starts a run, and resolves once Helm has been called for `name`. It is held there until `letGo`. */
export async function startHeld(stage: Stage, name: string, intent: Intent) {
  stage.spy.reset();
  stage.spy.hold(name);
  const { run, ended } = await stage.start(intent);
  await waitFor(`Helm to be called for ${name}`, () => stage.spy.started().includes(name));
  const letGo = () => {
    stage.spy.letGo(name);
    return ended;
  };
  return { run, letGo };
}

/** How each release of a run reads, by name. */
export function outcomes(run: Run): Record<string, string> {
  return Object.fromEntries(
    run.plan.subjects.map((subject) => [
      subject.target.name,
      describeProgress(run.progressOf(subject)),
    ]),
  );
}

export function outputOf(run: Run): string {
  return run.log
    .lines()
    .map(({ text }) => text)
    .join('\n');
}

/** A `helm` that logs when each upgrade and uninstall starts and ends, and can hold one at its start. */
async function spyOnHelm(version: 3 | 4) {
  const folder = tempFolder();
  const log = join(folder, 'log');
  const real = await tool(version === 3 ? 'helm3' : 'helm4');
  const script = `#!/bin/sh
case "$1" in upgrade | delete) ;; *) exec "${real}" "$@" ;; esac
for name in "$@"; do case "$name" in upgrade | delete | -*) ;; *) break ;; esac; done
echo "start $name" >> "${log}"
while [ -e "${folder}/hold-$name" ]; do sleep 0.05; done
"${real}" "$@"
code=$?
echo "end $name" >> "${log}"
exit $code
`;
  writeFiles({ helm: script }, folder);
  chmodSync(join(folder, 'helm'), 0o755);
  const events = () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []);
  const started = () =>
    events()
      .filter((event) => event.startsWith('start '))
      .map((event) => event.slice(6));
  return {
    folder,
    events,
    started,
    reset: () => rmSync(log, { force: true }),
    hold: (...names: string[]) =>
      names.forEach((name) => writeFiles({ [`hold-${name}`]: '' }, folder)),
    letGo: (...names: string[]) => names.forEach((name) => rmSync(join(folder, `hold-${name}`))),
    awaitStarts: (count: number) =>
      waitFor(`${count} helm processes`, () => started().length >= count),
    mostAtOnce() {
      let now = 0;
      return Math.max(0, ...events().map((event) => (now += event.startsWith('start ') ? 1 : -1)));
    },
  };
}
