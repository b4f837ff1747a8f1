import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { refOf, type ObjectRef } from '../../../client/src/cluster/model/objects';
import { LiveObjects, overallHealth } from '../../../client/src/cluster/objects/live-objects';
import { startCluster, type Cluster } from '../../rig/cluster';
import {
  create,
  eventually,
  kubeconfigFor,
  layer,
  newNamespace,
  readerToken,
  podOnNode,
  targetOf,
} from './support';

let plane: Cluster;
beforeAll(async () => void (plane = await startCluster()));
afterAll(() => plane?.stop());

async function setUp(manifest: (namespace: string) => string) {
  const namespace = await newNamespace(plane);
  const clusters = layer({ KUBECONFIG: plane.kubeconfig });
  const place = targetOf(clusters, namespace, 'app');
  await plane.kubectl(['apply', `--namespace=${namespace}`, '--filename=-'], manifest(namespace));
  const refs = (await clusters.objects.ofManifest(place, manifest(namespace))).map(
    ({ ref }) => ref,
  );
  return { objects: clusters.objects, place, namespace, refs };
}

const configMap = (name: string) =>
  `---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: ${name}}}\n`;
const deployment = (name: string) => `---
apiVersion: apps/v1
kind: Deployment
metadata: {name: ${name}}
spec:
  selector:
    matchLabels: {app: shared}
    matchExpressions: [{key: tier, operator: NotIn, values: [a, b]}]
  template:
    metadata: {labels: {app: shared, own: ${name}}}
    spec: {containers: [{name: main, image: example}]}
`;

test('a release’s health follows its Pods, and an object that someone deletes', async () => {
  const maps = ['a', 'b', 'c', 'd', 'e', 'f'];
  const { objects, place, namespace, refs } = await setUp(
    () => deployment('web') + deployment('neighbour') + maps.map(configMap).join(''),
  );
  const live = new LiveObjects(objects, place, () => {});
  onTestFinished(() => live.dispose());
  live.follow(refs.filter(({ name }) => name !== 'neighbour'));
  const summaries = () => [
    overallHealth(live.current)?.summary,
    live.current[0].health.summary,
    ...live.current[0].pods.map(({ health }) => health.summary),
  ];
  await eventually(summaries).toEqual(['not ready', '0/1 ready', 'Pending']);

  const report = async (status: object) => {
    const path = `/api/v1/namespaces/${namespace}/pods/${live.current[0].pods[0].ref.name}/status`;
    expect((await plane.request('PATCH', path, { status })).status).toBe(200);
  };
  const container = (state: object) => [
    { name: 'main', image: 'example', imageID: '', ready: false, restartCount: 0, state },
  ];
  await report({
    phase: 'Running',
    containerStatuses: container({ waiting: { reason: 'CrashLoopBackOff' } }),
  });
  await eventually(summaries).toEqual([
    'CrashLoopBackOff',
    '0/1 ready, CrashLoopBackOff',
    'CrashLoopBackOff',
  ]);
  await report({
    conditions: [{ type: 'Ready', status: 'True' }],
    containerStatuses: container({ running: {} }),
  });
  await eventually(summaries).toEqual(['healthy', '1/1 ready', 'Running']);

  await plane.request('DELETE', `/api/v1/namespaces/${namespace}/configmaps/c`);
  await eventually(() => overallHealth(live.current)).toEqual({
    state: 'missing',
    summary: '1 missing',
    detail: 'ConfigMap c: missing.',
  });

  const [neighbour] = await objects.list(place, {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    namespace,
    fieldSelector: 'metadata.name=neighbour',
  });
  await eventually(async () =>
    (await objects.owned(place, [neighbour])).objects.map(
      ({ kind, metadata }) => `${kind} ${metadata.labels?.own}`,
    ),
  ).toEqual(['ReplicaSet neighbour', 'Pod neighbour']);
});

/** Follows objects until the test ends. `verdicts` gives the release's, and then each object's. */
function follow({ objects, place, refs }: Awaited<ReturnType<typeof setUp>>) {
  const live = new LiveObjects(objects, place, () => {});
  onTestFinished(() => live.dispose());
  live.follow(refs);
  const verdicts = () =>
    [overallHealth(live.current), ...live.current.map(({ health }) => health)].map(
      (health) => `${health?.state}: ${health?.summary}`,
    );
  return { live, verdicts };
}

test('a Deployment is unavailable, then paused, and its Pod is unschedulable only after a while', async () => {
  const stage = await setUp(() => `${deployment('web')}  minReadySeconds: 500\n`);
  const { live, verdicts } = follow(stage);
  await eventually(() => live.current[0].pods).toHaveLength(1);
  const { ref, object: pod } = live.current[0].pods[0];
  const report = (status: object) =>
    plane.request('PATCH', `/api/v1/namespaces/${ref.namespace}/pods/${ref.name}/status`, {
      status,
    });

  const lastTransitionTime = new Date().toISOString();
  await report({ conditions: [{ type: 'Ready', status: 'True', lastTransitionTime }] });
  await eventually(verdicts).toEqual([
    'progressing: not ready',
    'progressing: 1/1 ready, 0 available',
  ]);
  await plane.kubectl(['rollout', 'pause', 'deployment/web', `--namespace=${ref.namespace}`]);
  await eventually(verdicts).toEqual(['suspended: suspended', 'suspended: 1/1 ready, paused']);

  // The clock stands just short of the Pod's time, and moves on with no change in the cluster.
  const created = Date.parse(pod!.metadata.creationTimestamp!);
  const clock = vi.spyOn(Date, 'now').mockReturnValue(created + 14_900);
  onTestFinished(() => clock.mockRestore());
  await report({
    conditions: [{ type: 'PodScheduled', status: 'False', reason: 'Unschedulable' }],
  });
  await eventually(() => [live.current[0].pods[0].health, verdicts()[1]]).toMatchObject([
    { state: 'progressing', summary: 'Unschedulable' },
    'suspended: 0/1 ready, paused',
  ]);
  clock.mockReturnValue(created + 15_000);
  await eventually(verdicts).toEqual([
    'unhealthy: Unschedulable',
    'unhealthy: 0/1 ready, paused, Unschedulable',
  ]);
});

test('an APIService without its Service is not available', async () => {
  const stage = await setUp(
    (name) => `
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.${name}.example.com}
spec:
  {group: ${name}.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: {namespace: ${name}, name: absent}}`,
  );
  // While it exists, discovery fails in part for everyone who uses this control plane.
  onTestFinished(
    async () => void (await plane.kubectl(['delete', 'apiservice', stage.refs[0].name])),
  );
  await eventually(follow(stage).verdicts).toEqual([
    'progressing: not ready',
    'progressing: Not available, ServiceNotFound',
  ]);
});

test('the conditions of an autoscaler are found under the first version of its API', async () => {
  const stage = await setUp(
    () => `
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: absent}}`,
  );
  // Its controller would say the same, but only after 15 seconds.
  const path = `/apis/autoscaling/v2/namespaces/${stage.namespace}/horizontalpodautoscalers/web/status`;
  const conditions = [{ type: 'AbleToScale', status: 'False', reason: 'FailedGetScale' }];
  await plane.request('PATCH', path, { status: { conditions } });
  await eventually(follow(stage).verdicts).toContain('unhealthy: Cannot scale, FailedGetScale');
});

test('a custom resource is judged by Ready, found under a later version, and gone with its definition', async () => {
  const { objects, place, namespace, refs } = await setUp(
    (name) => `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.${name}.example.com, namespace: ignored}
spec:
  group: ${name}.example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}`,
  );
  expect(refs[0].namespace).toBeUndefined();
  const ref = { apiVersion: `${namespace}.example.com/v1`, kind: 'Gadget', namespace, name: 'one' };
  const status = { conditions: [{ type: 'Ready', status: 'False', reason: 'NoPower' }] };
  const gadget = {
    apiVersion: ref.apiVersion,
    kind: ref.kind,
    metadata: { name: ref.name },
    status,
  };
  await eventually(
    async () =>
      (
        await plane.request(
          'POST',
          `/apis/${ref.apiVersion}/namespaces/${namespace}/gadgets`,
          gadget,
        )
      ).status,
  ).toBe(201);
  const live = new LiveObjects(objects, place, () => {});
  onTestFinished(() => live.dispose());
  live.follow([ref, refs[0]]);
  await eventually(() => live.current[1].health.summary).toBe('Established');
  await eventually(() => live.current[0].health.summary).toBe('Not ready, NoPower');
  expect(await objects.find(place, { ...ref, apiVersion: `${ref.apiVersion}beta1` })).toMatchObject(
    { kind: 'present' },
  );

  await plane.kubectl(['delete', 'customresourcedefinition', refs[0].name]);
  await eventually(() => objects.find(place, ref)).toEqual({ kind: 'gone' });
  await eventually(() => objects.list(place, ref)).toEqual([]);
  await eventually(() => live.current[0].health.state).toBe('missing');
});

test('a change meant for one object never reaches its namesake', async () => {
  const { objects, place, namespace } = await setUp(() => configMap('other'));
  const path = `/api/v1/namespaces/${namespace}/configmaps`;
  const made = async (finalizers: string[]) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    namespace,
    name: 'twin',
    uid: (await create(plane, path, { metadata: { name: 'twin', finalizers } })).metadata.uid,
  });
  const release = { metadata: { finalizers: null } };
  const old = await made([]);
  expect(await objects.delete(place, old)).toBe('deleted');
  expect(await objects.delete(place, old)).toBe('gone');
  const namesake = await made(['example.com/hold']);

  expect(await objects.find(place, old)).toEqual({ kind: 'gone' });
  expect(await objects.delete(place, old)).toBe('gone');
  expect(await objects.patch(place, old, release)).toBe('gone');
  await expect(objects.delete(place, { ...old, name: '' })).rejects.toThrow('not a valid name');
  expect((await plane.request('GET', `${path}/twin`)).body).not.toHaveProperty(
    'metadata.deletionTimestamp',
  );

  expect(await objects.delete(place, namesake)).toBe('deleted');
  expect(await objects.find(place, namesake)).toMatchObject({ kind: 'present' });
  expect(await objects.patch(place, namesake, release)).toBe('patched');
  expect(await objects.find(place, namesake)).toEqual({ kind: 'gone' });
});

test('what may not be read is forbidden, never gone or missing', async () => {
  const { objects: all, place: wide, namespace, refs } = await setUp(() => deployment('web'));
  const clusters = layer(
    kubeconfigFor(plane, { user: { token: await readerToken(plane, namespace) } }),
  );
  const place = targetOf(clusters, namespace, 'app');
  expect(await clusters.objects.find(place, refs[0])).toMatchObject({
    kind: 'unchecked',
    forbidden: true,
  });
  const { unchecked } = await clusters.objects.owned(place, await all.list(wide, refs[0]));
  expect(unchecked).toContainEqual(expect.stringMatching(/^Pod in .*forbidden/));
  const live = new LiveObjects(clusters.objects, place, () => {});
  onTestFinished(() => live.dispose());
  live.follow(refs);
  await eventually(() => live.current[0].health).toMatchObject({
    state: 'unknown',
    summary: 'forbidden',
  });
});

test('events are those of this very object', async () => {
  const { objects, place, refs } = await setUp(() => deployment('web') + deployment('other'));
  const web = (await objects.list(place, refs[0])).find(({ metadata }) => metadata.name === 'web');
  await eventually(() => objects.events(place, refOf(web!))).toMatchObject([
    { type: 'Normal', reason: 'ScalingReplicaSet', message: expect.stringContaining('web-') },
  ]);
  expect(await objects.events(place, { ...refs[0], uid: 'an-earlier-one' })).toEqual([]);
});

test('the events of an owner include those of its ReplicaSets, Jobs and Pods, and no others', async () => {
  const { objects, place, namespace, refs } = await setUp(
    () => `${deployment('web')}${deployment('web-other')}---
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly}
spec:
  schedule: 0 0 1 1 *
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: example}]}}}}`,
  );
  const kubectl = (...args: string[]) => plane.kubectl([...args, `--namespace=${namespace}`]);
  await kubectl('create', 'job', 'now', '--from=cronjob/nightly');
  await kubectl('set', 'env', 'deployment/web', 'ROUND=2');
  const pods = () => objects.list(place, { apiVersion: 'v1', kind: 'Pod', namespace });
  await eventually(pods).toHaveLength(4);
  for (const pod of await pods()) {
    await create(plane, `/api/v1/namespaces/${namespace}/events`, {
      metadata: { name: pod.metadata.name },
      involvedObject: refOf(pod),
      reason: 'Pulling',
    });
  }
  const told = async (owner: ObjectRef) => {
    const found = await objects.find(place, owner);
    const { events } = await objects.eventsWithOwned(place, found.object, []);
    return events.map(({ ref, reason }) => `${ref.kind} ${reason}`).sort();
  };
  await eventually(() => told(refs[0])).toEqual(
    ['Deployment ScalingReplicaSet', 'Pod Pulling', 'ReplicaSet SuccessfulCreate'].flatMap(
      (event) => [event, event],
    ),
  );
  await eventually(() => told(refs[2])).toEqual(
    expect.arrayContaining(['Job SuccessfulCreate', 'Pod Pulling']),
  );
});

test('logs stream from the node until the reader stops', async () => {
  const { objects, place, namespace } = await setUp(() => configMap('other'));
  let asked = '';
  let closed = false;
  const log = await podOnNode(plane, namespace, 'talker', (request, response) => {
    asked = String(request.url);
    response.on('close', () => (closed = true)).write('première ligne\n');
  });

  const abort = new AbortController();
  let text = '';
  for await (const piece of objects.logs(place, log, abort.signal)) {
    text += piece;
    if (text.endsWith('\n')) abort.abort();
  }
  expect(text).toBe('première ligne\n');
  expect(asked).toMatch(/talker\/main\?follow=true.*tailLines=5/);
  await eventually(() => closed).toBe(true);
});
