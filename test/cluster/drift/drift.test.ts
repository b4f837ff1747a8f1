// Drift and failures are provoked on a real API server. Real syncs confirm what a preview foretold.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { ReleaseHealth } from '../../../client/src/cluster/objects/release-health';
import { driftSides } from '../../../client/src/preview/drift-text';
import { needsSync } from '../../../client/src/preview/result';
import { startCluster, type Cluster } from '../../rig/cluster';
import { writeFiles } from '../../rig/files';
import { helmVersions, newestHelm } from '../../rig/tools';
import {
  create,
  eventually,
  kubeconfigFor,
  layer,
  readerToken,
  targetOf,
} from '../cluster/support';
import { configMap, definition, deployment, workspace, type Declared } from './workspace';

let plane: Cluster;
beforeAll(async () => void (plane = await startCluster({ controllers: false, exclusive: true })));
afterAll(() => plane?.stop());

const hook = (events: string) => ({ annotations: { 'helm.sh/hook': events } });
const job = (name: string, image: string, metadata = {}, spec = {}) => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { name, ...metadata },
  spec: {
    ...spec,
    template: { spec: { restartPolicy: 'Never', containers: [{ name: 'main', image }] } },
  },
});
const secret = (name: string, stringData: object) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name },
  stringData,
});
const patch = (what: string, change: object, manager = 'kubectl-edit') =>
  `patch ${what} --field-manager=${manager} -p ${JSON.stringify(change)}`;

describe.each(helmVersions)('under Helm %i', (helm) => {
  test('each kind of drift and of change shows, and what controllers and the server do is none', async () => {
    const w = await workspace(plane, helm);
    const group = `${w.namespace}.example.com`;
    const text = { type: 'string' };
    const releases = (changed: boolean): Record<string, Declared> => ({
      edited: {
        objects: [
          deployment('image', { env: [{ name: 'DB_PASSWORD', value: 'first-password' }] }),
          deployment('scaled'),
          configMap('deleted'),
          configMap('keys', { kept: 'a', 'app.conf': 'b' }),
          secret('login', { word: 'first-word' }),
        ],
        fields: helm === 4 ? { forceConflicts: true } : {},
      },
      calm: {
        objects: [
          deployment('calm', {
            resources: { limits: { cpu: 0.5, memory: '1024Mi' } },
            ports: [{ containerPort: 53 }, { containerPort: 53, protocol: 'UDP' }],
            readinessProbe: { tcpSocket: { port: 53 }, timeoutSeconds: 0 },
            ...(helm === 3 && { noSuchField: 'dropped' }),
          }),
          {
            apiVersion: 'autoscaling/v2',
            kind: 'HorizontalPodAutoscaler',
            metadata: { name: 'calm' },
            spec: {
              maxReplicas: 9,
              scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'calm' },
            },
          },
          secret('calm', { word: 'plain', 'tls.crt': '' }),
          job('finished', 'app:1', {}, { ttlSecondsAfterFinished: 0 }),
          {
            apiVersion: 'admissionregistration.k8s.io/v1',
            kind: 'ValidatingWebhookConfiguration',
            metadata: { name: w.namespace },
            // It has no rules, so it is never called.
            webhooks: [
              {
                ...{ name: group, sideEffects: 'None', admissionReviewVersions: ['v1'] },
                clientConfig: {
                  caBundle: 'Cg==',
                  service: { name: 'calm', namespace: w.namespace },
                },
              },
            ],
          },
          configMap('test-{{ randAlpha 8 | lower }}', undefined, hook('test')),
          configMap('once', { word: 'is {{ randAlpha 8 }}' }, hook('pre-install')),
        ],
      },
      random: { objects: [secret('random', { word: '{{ randAlpha 8 }}' })] },
      migration: {
        objects: [
          configMap(
            'migration',
            { run: `migrate:${changed ? 2 : 1} {{ randAlpha 8 }}` },
            hook('pre-upgrade'),
          ),
        ],
      },
      raised: { objects: [configMap('raised')], chartVersion: changed ? '1.1.0' : '1.0.0' },
      crds: {
        objects: [configMap('crds')],
        files: {
          'crds/things.yaml': JSON.stringify(
            definition(group, changed ? { a: text } : { a: text, b: text }),
          ),
        },
      },
    });
    w.declare(releases(false));
    expect(await w.sync()).toEqual([]);

    const sidecar = {
      spec: { template: { spec: { containers: [{ name: 'proxy', image: 'proxy' }] } } },
    };
    const bundle = { webhooks: [{ name: group, clientConfig: { caBundle: 'YWJj' } }] };
    for (const line of [
      'set image deployment/image main=other:2',
      'set env deployment/image DB_PASSWORD=second-password',
      'scale deployment/scaled --replicas=0',
      'delete configmap/deleted job/finished',
      patch('configmap/keys', { data: { 'app.conf': null, added: 'c' } }),
      patch('secret/login', { stringData: { word: 'second-word' } }),
      patch('deployment/calm', { spec: { ...sidecar.spec, replicas: 5 } }, 'controller'),
      patch('secret/calm', { stringData: { 'tls.crt': 'issued' } }, 'controller'),
      patch(`validatingwebhookconfiguration/${w.namespace}`, bundle, 'controller'),
    ])
      await w.kubectl(line);
    w.declare(releases(true));

    const { rows, drift, of } = await w.check({ quick: true });
    expect(rows).toEqual({
      edited: 'drifted',
      // The controllers have taken fields that the chart sets, and only Helm 4 minds that.
      calm: helm === 4 ? 'will fail' : 'up to date',
      random: 'would change',
      migration: 'would change',
      raised: 'would change',
      crds: 'CRDs differ',
    });
    const lines = (all: string[]) => all.map((line) => line.replace(/, last at \S+Z/, '')).sort();
    const expected = [
      'ConfigMap deleted was deleted.',
      'ConfigMap keys: data["app.conf"] is not set, not "b". The cluster did not record who changed it.',
      'Deployment image: spec.template.spec.containers[main].env[DB_PASSWORD].value is "<hidden, changed>", not "<hidden>". Changed by kubectl-set.',
      'Deployment image: spec.template.spec.containers[main].image is "other:2", not "app:1". Changed by kubectl-set.',
      expect.stringMatching(/^Deployment scaled: spec.replicas is 0, not 2\./),
      'Secret login: data.word is "<hidden, changed>", not "<hidden>". Changed by kubectl-edit.',
    ];
    expect(lines(drift.edited)).toEqual(expected);
    const shown = JSON.stringify(
      of.edited.drift.map((one) => driftSides(one, false, of.edited.origins)),
    );
    expect(shown).toContain('image: other:2');
    expect(shown).not.toMatch(/-password|-word|Zmlyc3|c2Vjb25k/);
    expect(of.raised.chartChange).toEqual({ from: '1.0.0', to: '1.1.0' });
    expect(of.crds.notes.join()).toContain('Helm does not upgrade CRDs');
    expect(Object.keys(of).filter((name) => !needsSync(of[name]))).toEqual(['calm']);

    // Someone who may only read finds the same drift, and is told that no dry run was made.
    const token = await readerToken(plane, w.namespace);
    await w.kubectl(
      'create role viewer --verb=get,list --resource=configmaps,deployments,jobs,hpa',
    );
    await w.kubectl(
      `create rolebinding viewer --role=viewer --serviceaccount=${w.namespace}:reader`,
    );
    const reader = await w.check({ env: kubeconfigFor(plane, { user: { token } }) });
    expect(lines(reader.drift.edited)).toEqual(expected);
    expect(reader.rows.edited).toBe('drifted · not checked');
    expect(reader.rows.calm).toMatch(/^drift not checked/);
    expect(reader.rows.crds).toMatch(/^drift not checked/);

    expect(await w.sync('edited', 'calm', 'raised', 'crds')).toEqual(helm === 4 ? ['calm'] : []);
    expect((await w.check()).rows).toMatchObject({
      edited: 'up to date',
      raised: 'up to date',
      crds: 'CRDs differ',
    });
  });

  test('a preview says "will fail" of exactly the releases on which a sync then fails', async () => {
    const w = await workspace(plane, helm);
    const group = `${w.namespace}.example.com`;
    const thing = { apiVersion: `${group}/v1`, kind: 'Thing', metadata: { name: 'one' } };
    const before: Record<string, Declared> = {
      immutable: { objects: [deployment('immutable')] },
      conflict: { objects: [deployment('conflict')] },
      keeper: {
        objects: [
          `{{ $old := lookup "v1" "Secret" .Release.Namespace "keeper" }}
apiVersion: v1
kind: Secret
metadata: {name: keeper}
immutable: true
data: {word: {{ dig "data" "word" (randAlpha 8 | b64enc) $old }} }`,
        ],
      },
      fine: {
        objects: [
          deployment('fine', { env: [{ name: 'A', value: 'a' }] }),
          configMap('owned'),
          configMap('given'),
        ],
      },
    };
    w.declare(before);
    expect(await w.sync()).toEqual([]);
    await w.kubectl('set image deployment/conflict main=other:2');

    const policies = '/apis/admissionregistration.k8s.io/v1/validatingadmissionpolic';
    const rule = {
      apiGroups: [''],
      apiVersions: ['v1'],
      operations: ['CREATE'],
      resources: ['configmaps'],
    };
    const metadata = { name: w.namespace };
    await create(plane, `${policies}ies`, {
      metadata,
      spec: {
        matchConstraints: { resourceRules: [rule] },
        validations: [
          {
            expression: "object.metadata.name != 'banned'",
            message: 'not this name',
            reason: 'Forbidden',
          },
        ],
      },
    });
    await create(plane, `${policies}ybindings`, {
      metadata,
      spec: { policyName: w.namespace, validationActions: ['Deny'] },
    });
    const probe = `/api/v1/namespaces/${w.namespace}/configmaps?dryRun=All`;
    await eventually(
      async () => (await plane.request('POST', probe, configMap('banned'))).status,
    ).toBe(403);

    const valueFrom = { fieldRef: { fieldPath: 'metadata.name' } };
    w.declare({
      immutable: { objects: [deployment('immutable', {}, {}, { app: 'other' })] },
      conflict: before.conflict,
      keeper: before.keeper,
      fine: {
        objects: [
          deployment(
            'fine',
            { env: [{ name: 'A', valueFrom }] },
            helm === 3 ? { strategy: { type: 'Recreate' } } : {},
          ),
          configMap('owned'),
          configMap('given'),
        ],
      },
      gone: {
        objects: [
          { apiVersion: 'policy/v1beta1', kind: 'PodDisruptionBudget', metadata: { name: 'old' } },
        ],
      },
      admission: { objects: [configMap('banned')] },
      hooked: { objects: [job('hooked', '', hook('pre-install'))] },
      misfiled: { files: { 'crds/a.yaml': 'apiVersion: example.com/v1\nkind: Other' } },
      thief: { objects: [configMap('owned')] },
      adopter: { objects: [configMap('loose')], fields: { takeOwnership: true } },
      nowhere: { objects: [configMap('a', undefined, { namespace: 'absent' })] },
      fresh: {
        objects: [configMap('a')],
        fields: { namespace: `${w.namespace}-new`, createNamespace: true },
      },
      operator: {
        objects: [thing],
        files: { 'crds/things.yaml': JSON.stringify(definition(group, {})) },
      },
    });
    await w.kubectl('create configmap loose');
    const everything = () =>
      w.kubectl('get configmaps,deployments,jobs,secrets,namespaces,crds --output=json');
    const untouched = await everything();
    const { rows, of } = await w.check();
    expect(await everything()).toBe(untouched);

    expect(rows).toEqual({
      immutable: 'will fail · would change',
      conflict: helm === 4 ? 'will fail · drifted' : 'drifted',
      keeper: 'would change',
      fine: 'would change',
      gone: 'will fail · would install',
      admission: 'will fail · would install',
      hooked: 'will fail · would install',
      misfiled: 'will fail · would install',
      thief: 'will fail · would install',
      adopter: 'would install',
      nowhere: 'will fail · would install',
      fresh: 'would install · not checked',
      operator: 'would install · not checked',
    });
    const reasons = {
      immutable: /spec.selector.*field is immutable/,
      gone: /no PodDisruptionBudget in policy\/v1beta1/,
      admission: /not this name/,
      hooked: /image: Required value/,
      misfiled: /no Other in example.com/,
      thief: /belongs to the release fine in test-/,
      nowhere: /namespace absent does not exist/,
      ...(helm === 4 && { conflict: /conflict with "kubectl-set"[^]*forceConflicts/ }),
    };
    for (const [name, reason] of Object.entries(reasons))
      expect(of[name].failures.join()).toMatch(reason);
    expect(await w.sync()).toEqual(Object.keys(reasons).sort());
  });
});

test('one helmfile renders all releases, and reports its progress', async () => {
  const w = await workspace(plane, newestHelm);
  const names = ['a', 'b', 'c', 'd'];
  w.declare(Object.fromEntries(names.map((name) => [name, { objects: [configMap(name)] }])));
  const file = join(w.cwd, 'helmfile.yaml');
  const hooks = [{ events: ['prepare'], command: 'sh', args: ['-c', 'echo started >> starts'] }];
  writeFiles({ 'helmfile.yaml': readFileSync(file, 'utf8') + stringify({ hooks }) }, w.cwd);
  const counts: number[] = [];
  const { of } = await w.check({ onProgress: (count) => counts.push(count) });
  expect(names.map((name) => of[name].changes.map(({ ref }) => ref.name))).toEqual(
    names.map((name) => [name]),
  );
  expect(readFileSync(join(w.cwd, 'starts'), 'utf8')).toBe('started\n');
  expect(counts.at(-1)).toBe(4);
});

test('releases share the watches behind their health', async () => {
  const w = await workspace(plane, newestHelm);
  const objects = (name: string) => [
    deployment(name),
    configMap(name),
    job(name, 'app:1', {}, { ttlSecondsAfterFinished: 0 }),
  ];
  const names = ['a', 'b', 'c'];
  w.declare(Object.fromEntries(names.map((name) => [name, { objects: objects(name) }])));
  expect(await w.sync()).toEqual([]);
  await w.kubectl('delete jobs --all');

  const clusters = layer(w.env);
  const kinds: string[] = [];
  const watch = clusters.objects.watch.bind(clusters.objects);
  clusters.objects.watch = (cluster, query, listener) => {
    kinds.push(query.kind);
    return watch(cluster, query, listener);
  };
  const targets = names.map((name) => targetOf(clusters, w.namespace, name));
  const records = await clusters.records.newest(targets[0]);
  let told: unknown[] = [];
  const health = new ReleaseHealth(
    clusters,
    () => (told = targets.map((one) => health.of(one)?.health?.summary)),
  );
  health.follow(targets.map((target) => ({ target, record: records.get(target.name)! })));
  await eventually(() => told).toEqual(['not ready', 'not ready', 'not ready']);

  await w.kubectl('delete deployment/a');
  const ready = { replicas: 2, readyReplicas: 2, updatedReplicas: 2, availableReplicas: 2 };
  await w.kubectl(
    `${patch('deployment/b', { status: { ...ready, observedGeneration: 1 } })} --subresource=status`,
  );
  await w.kubectl('delete configmap/c');
  await eventually(() => told).toEqual(['1 missing', 'healthy', '1 missing']);
  expect(kinds.sort()).toEqual(['ConfigMap', 'Deployment', 'Job', 'Pod']);
  health.dispose();
});
