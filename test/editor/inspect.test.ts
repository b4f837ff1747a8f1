import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  behindProxy,
  create,
  eventually,
  kubeconfigText,
  newNamespace,
  selfSigned,
  serve,
} from '../cluster/cluster/support';
import { startCluster } from '../rig/cluster';
import { startEditor } from '../rig/editor';
import { copyExample, writeFiles } from '../rig/files';
import { helm, helmfile, isolatedEnv } from '../rig/helmfile';
import { startProxy } from '../rig/proxies';
import { helmVersions } from '../rig/tools';
import { uiOf } from './views/ui';

let cluster, editor, page, env, folder, namespace, proxy;
const { row, release, choose, press, inline, toast, titleButton, inEveryTheme } = uiOf(
  () => editor,
);

const state = (tag: string, password: string) => `
releases:
  - name: api
    namespace: ${namespace}
    chart: ./charts/service
    values:
      - image: {repository: example/api, tag: "${tag}"}
        env: {API_TOKEN: token-for-${tag}}
  - name: postgres
    namespace: ${namespace}
    chart: ./charts/database
    values: [{password: ${password}}]
  - {name: settings, namespace: ${namespace}, chart: ./charts/settings}
`;

beforeAll(async () => {
  cluster = await startCluster();
  env = await isolatedEnv({ kubeconfig: cluster.kubeconfig });
  namespace = await newNamespace(cluster);
  folder = copyExample();
  const declare = (tag, password) =>
    writeFiles({ 'helmfile.yaml.gotmpl': state(tag, password) }, folder);
  for (const tag of ['1.0', '1.1']) {
    declare(tag, 'first-password');
    const { exitCode, stderr } = await helmfile(['sync'], { cwd: folder, env });
    expect(exitCode, stderr).toBe(0);
  }
  declare('1.2', 'second-password');
  // The window, the keeper and Helm must all get by with what PowerShell wrote for a bastion.
  const to = Number(new URL(cluster.server).port);
  proxy = await startProxy({ scheme: 'socks5', to, login: 'me:secret' });
  const text = kubeconfigText(cluster, { cluster: { ...behindProxy, 'proxy-url': proxy.url } });
  const home = writeFiles({ config: Buffer.from(`\ufeff${text}`, 'utf16le') });
  editor = await startEditor({
    folder,
    env: { ...env, KUBECONFIG: join(home, 'config') },
    settings: { 'helmfileWorkspace.cluster.autoConnect': true },
  });
  page = editor.page;
  await editor.showView();
  await release('api', 'deployed').waitFor();
});

afterAll(async () => {
  await editor?.stop();
  proxy?.stop();
  await cluster?.request('DELETE', `/api/v1/nodes/${namespace}`);
  await cluster?.stop();
});

const shown = async () =>
  (await page.locator('.editor-instance .view-lines').allInnerTexts())
    .join('\n')
    .replaceAll('\u00a0', ' ');

const expand = (target) => target.locator('.monaco-tl-twistie').click();
const clear = () => editor.palette('View: Close All Editors');

test('shows a crash loop under its release and on its row, with the Pod’s log', async () => {
  await expand(release('api', 'deployed'));
  await row(/^api, Deployment, 0\/1 ready/).waitFor();
  const pods = `/api/v1/namespaces/${namespace}/pods`;
  const podNames = async () =>
    (
      await cluster.request('GET', `${pods}?labelSelector=app.kubernetes.io/instance=api`)
    ).body.items.map((pod) => pod.metadata.name);
  await eventually(podNames).toHaveLength(2);
  const [pod] = await podNames();

  const kubelet = createServer(selfSigned(), (request, response) =>
    response.end(`password=hunter2 was refused\n${request.url}\n`),
  );
  const status = {
    addresses: [{ type: 'InternalIP', address: '127.0.0.1' }],
    daemonEndpoints: { kubeletEndpoint: { Port: await serve(kubelet) } },
  };
  await create(cluster, '/api/v1/nodes', {
    metadata: { name: namespace },
    spec: { taints: [{ key: 'test', effect: 'NoSchedule' }] },
    status,
  });
  await create(cluster, `${pods}/${pod}/binding`, {
    metadata: { name: pod },
    target: { name: namespace },
  });
  const container = {
    ...{ name: 'service', image: 'example/api', imageID: '', ready: false, restartCount: 4 },
    state: { waiting: { reason: 'CrashLoopBackOff' } },
    lastState: { terminated: { reason: 'Error', exitCode: 1 } },
  };
  await cluster.request('PATCH', `${pods}/${pod}/status`, {
    status: { phase: 'Running', containerStatuses: [container] },
  });
  await release('api', 'deployed, CrashLoopBackOff').waitFor();
  await expand(row(/^api, Deployment, 0\/1 ready, CrashLoopBackOff/));
  await inline(row(`${pod}, CrashLoopBackOff`), 'Follow Logs');
  await eventually(shown).toMatch(/password=\*\*\* was refused\n.*previous=true/);
  await expand(row('History'));
  await row(/^Revision 2, deployed, .*service .*Upgrade complete/).waitFor();
  await inEveryTheme('inspect-objects');
});

test('opens events, and live YAML that follows the object until it is missing', async () => {
  await inline(row(/^api, Deployment/), 'Show Events');
  await eventually(shown).toContain('ScalingReplicaSet');
  await eventually(shown).toMatch(/SuccessfulCreate +ReplicaSet api-/);
  const rollout = (verb) =>
    cluster.kubectl(['rollout', verb, 'deployment/api', `--namespace=${namespace}`]);
  await rollout('pause');
  await row(/^api, Deployment, 0\/1 ready, paused, CrashLoopBackOff/).waitFor();
  await editor.screenshot('inspect-events');
  await rollout('resume');
  await row(/^api, Service/).click();
  await eventually(shown).toContain('kind: Service');
  await cluster.request('DELETE', `/api/v1/namespaces/${namespace}/services/api`);
  await row(/^api, Service, missing/).waitFor();
  await eventually(shown).toContain('It has been deleted');
});

test('masks a revision’s values until asked', async () => {
  await row(/^Revision 1, superseded/).click();
  await eventually(shown).toContain('API_TOKEN: <hidden>');
  await editor.screenshot('inspect-values');
  await page
    .locator('.editor-actions')
    .getByRole('button', { name: 'Reveal Masked Values' })
    .click();
  await eventually(shown).toContain('API_TOKEN: token-for-1.0');
  await clear();
});

test('opens a revision’s manifest and notes, and compares two revisions', async () => {
  await inline(row(/^Revision 1, superseded/), 'Open Installed Manifest');
  await eventually(shown).toContain('kind: Service');
  await editor.palette('Helmfile: Open Release Notes');
  await choose('api');
  await page.locator('.tab', { hasText: 'api r2 notes.txt' }).waitFor();
  await inline(row(/^Revision 2, deployed/), 'Compare Revisions');
  await page.locator('.tab', { hasText: 'api: revision 1 → 2' }).waitFor();
  await eventually(shown).toContain('API_TOKEN: <hidden, changed>');
  await clear();
});

test('previews a sync object by object, with secrets masked', async () => {
  await editor.palette('Helmfile: Preview Changes');
  await choose('All releases');
  await toast('2 changed').waitFor();
  await eventually(shown).toMatch(
    /example\/api:1\.2[^]*POSTGRES_PASSWORD: <hidden, changed>|POSTGRES_PASSWORD: <hidden, changed>[^]*example\/api:1\.2/,
  );
  expect(await shown()).not.toMatch(/token-for|-password/);
  await release('settings', 'deployed, up to date').waitFor();
  await inEveryTheme('inspect-preview');
  await editor.palette('Helmfile: Reveal Masked Values');
  await eventually(shown).toContain('token-for-1.2');
  expect(await shown()).not.toContain('-password');
});

test('a preview’s title bar leads to the confirmation, and back to it with its options', async () => {
  await editor.palette('Notifications: Clear All Notifications');
  await titleButton('Sync What').click();
  await editor.dialog.getByText('Sync 2 releases').waitFor();
  await press('Options…');
  await choose('Concurrency');
  await page.locator('.quick-input-message', { hasText: 'Helm processes at once' }).waitFor();
  await page.keyboard.type('1');
  await page.keyboard.press('Enter');
  await press('Preview Changes');
  await titleButton('Back to the Plan').waitFor();
  await editor.screenshot('inspect-back-to-plan');
  // The second click comes after the first confirmation has been left.
  for (let click = 0; click < 2; click++) {
    await titleButton('Back to the Plan').click();
    await editor.dialog.getByText('Concurrency: 1 (one at a time)').waitFor();
    await press('Cancel');
  }
  await clear();
});

test('rolls back after showing the difference and the plan', async () => {
  await inline(row(/^Revision 1, superseded/), 'Roll Back');
  await eventually(shown).toContain('example/api:1.0');
  await toast('from revision 2 to 1').waitFor();
  await editor.screenshot('inspect-rollback');
  await editor.palette('Notifications: Clear All Notifications');
  await titleButton('Roll Back').click();
  await press('Roll Back');
  await row(/^Revision 3, deployed, .*Rollback to 1/).waitFor();
  await titleButton('Roll Back').click();
  await toast('has changed since that comparison').waitFor();
  await row(/^api, Service$/).waitFor();
  await expand(release('api', 'deployed'));
  await clear();
});

test('syncs only what changed', async () => {
  await editor.palette('Helmfile: Check for Changes');
  await toast('would change 2 of 3 releases: api and postgres').waitFor();
  await release('postgres', 'deployed, would change').waitFor();
  await editor.palette('Helmfile: Sync Changed');
  await press('Sync');
  const revisions = async () =>
    JSON.parse(
      (await helm(['list', '--namespace', namespace, '--output=json'], { env })).stdout,
    ).map(({ name, revision, status }) => `${name} ${revision} ${status}`);
  await eventually(revisions).toEqual([
    'api 4 deployed',
    'postgres 3 deployed',
    'settings 2 deployed',
  ]);
  await release('postgres', 'deployed, (not ready, )?namespace').waitFor();
});

test('shows health on a collapsed row and the badge, and drift with who caused it', async () => {
  await editor.palette('Notifications: Clear All Notifications');
  const kubectl = (line) => cluster.kubectl([`--namespace=${namespace}`, ...line.split(' ')]);
  await kubectl('delete configmap/settings');
  await kubectl('set image statefulset/postgres *=other:2');
  await release('settings', 'deployed, 1 missing').waitFor();
  await page.locator('.activitybar [aria-label*="unhealthy release"]').first().waitFor();
  await editor.palette('Helmfile: Show Drift');
  await choose('All releases');
  await release('settings', 'deployed, 1 missing, drifted').waitFor();
  await release(
    'postgres',
    helmVersions.includes(4) ? 'deployed, will fail, drifted' : 'deployed, drifted',
  ).waitFor();
  await eventually(shown).toMatch(/Changed by kubectl-set[^]*other:2/);
  await inEveryTheme('inspect-drift');
  await clear();
  await kubectl('create configmap settings');
});

test('shows manifests, and says why a chart fails to lint and to render', async () => {
  const run = async (title, name) => {
    await editor.palette(`Helmfile: ${title}`);
    await choose(name);
  };
  await run('Show Manifests', 'postgres');
  await eventually(shown).toContain('POSTGRES_PASSWORD: <hidden>');
  const template = 'charts/settings/templates/configmap.yaml';
  writeFiles(
    { [template]: `${readFileSync(join(folder, template), 'utf8')}{{ .Values.no.such }}` },
    folder,
  );
  await run('Lint', 'settings');
  await toast('Lint failed for settings').waitFor();
  await eventually(shown).toContain('[ERROR]');
  await run('Preview Changes', 'settings');
  await toast(/Could not check settings.*nil pointer/).waitFor();
  await release('settings', 'deployed, check failed').waitFor();
  await editor.screenshot('inspect-failures');
});
