import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { needsSync } from '../../../client/src/preview/cache';
import { previewReleases, type Preview } from '../../../client/src/preview/preview';
import { objectSides } from '../../../client/src/preview/texts';
import { createService } from '../../../server/src/service';
import { startCluster, type Cluster } from '../../rig/cluster';
import { copyExample, writeFiles } from '../../rig/files';
import { helmfile, isolatedEnv } from '../../rig/helmfile';
import { helmfileVersion, newestHelm } from '../../rig/tools';
import { layer, newNamespace } from './support';

let plane: Cluster;
beforeAll(async () => void (plane = await startCluster({ controllers: false, exclusive: true })));
afterAll(() => plane?.stop());

async function workspace(cwd: string, entry: string, environment: string, helm: 3 | 4) {
  const env = await isolatedEnv({ helm, kubeconfig: plane.kubeconfig });
  const clusters = layer(env);
  return {
    edit(file: string, from: string, to: string) {
      const text = readFileSync(join(cwd, file), 'utf8');
      expect(text).toContain(from);
      writeFileSync(join(cwd, file), text.replace(from, to));
    },
    async sync(exitCode = 0) {
      const result = await helmfile(['--environment', environment, 'sync'], { cwd, env });
      expect(result.exitCode, result.stderr).toBe(exitCode);
    },
    preview(...names: string[]) {
      const service = createService({
        folders: [cwd],
        variables: env,
        client: { helmfileVersion },
        onDiagnostics() {},
        onChanged() {},
        onError: expect.unreachable,
      });
      const deployment = service.deployment({ entry: join(cwd, entry), environment });
      service.dispose();
      const releases = deployment.releases.filter(
        ({ name }) => names.length === 0 || names.includes(name),
      );
      const programs = { helmfile: 'helmfile', env };
      return previewReleases({
        clusters,
        programs,
        deployment,
        releases,
        signal: new AbortController().signal,
      });
    },
  };
}

/** One line a release: `api upgrade: changed Deployment api`. */
function outline(previews: Preview[]) {
  return previews.map((preview) => {
    const changes =
      'changes' in preview
        ? preview.changes.map(({ kind, ref }) => `${kind} ${ref.kind} ${ref.name}`)
        : [preview.problem];
    return `${preview.release.name} ${preview.action}${changes.length > 0 ? ': ' : ''}${changes.join(', ')}`;
  });
}

function changedLines(preview: Preview) {
  const { before = '', after = '' } = objectSides(
    'changes' in preview ? preview.changes[0] : {},
    false,
  );
  const only = (one: string, other: string) =>
    one.split('\n').filter((line) => !other.split('\n').includes(line));
  return [...only(before, after), ...only(after, before)].map((line) => line.trim());
}

test.each([
  [3, 'staging'],
  [newestHelm, 'dev'],
] as const)(
  'under Helm %i, the example is empty after a sync, and shows an edit alone',
  async (helm, environment) => {
    const { sync, preview, edit } = await workspace(
      copyExample(),
      'helmfile.yaml.gotmpl',
      environment,
      helm,
    );
    expect(outline(await preview('api'))).toEqual([
      'api install: added Service api, added Deployment api',
    ]);
    await sync();
    const synced = await preview();
    expect(synced.length).toBeGreaterThan(3);
    expect(outline(synced)).toEqual(synced.map(({ release }) => `${release.name} none`));

    edit('charts/database/values.yaml', 'example-only', 'another-one');
    edit(`environments/${environment}.yaml`, 'domain: ', 'domain: new.');
    const edited = (await preview()).filter(needsSync);
    expect(outline(edited)).toEqual([
      'settings upgrade: changed ConfigMap settings',
      'postgres upgrade: changed Secret postgres',
    ]);
    expect(changedLines(edited[0])).toEqual([
      expect.not.stringContaining('new.'),
      expect.stringContaining('new.'),
    ]);
    expect(changedLines(edited[1])).toEqual([
      'POSTGRES_PASSWORD: <hidden>',
      'POSTGRES_PASSWORD: <hidden, changed>',
    ]);
  },
);

test('charts see the cluster, hooks make no noise, and each release has its own outcome', async () => {
  const [one, two] = await Promise.all([newNamespace(plane), newNamespace(plane)]);
  const cwd = writeFiles({
    'helmfile.yaml': `
releases:
  - {name: twin, namespace: ${one}, chart: ./app, values: [{extra: true}]}
  - {name: twin, namespace: ${two}, chart: ./app, installed: true}
  - {name: picky, namespace: ${one}, chart: ./app, values: [{refusesUpgrade: true}]}
  - {name: broken, namespace: ${one}, chart: ./app, values: [{broken: false}]}
  - {name: invalid, namespace: ${one}, chart: ./app, values: [{key: good}]}
`,
    'app/Chart.yaml': 'apiVersion: v2\nname: app\nversion: 1.0.0\n',
    'app/templates/all.yaml': `
{{ if .Values.broken }}{{ fail "the chart needs a host" }}{{ end }}
{{ if and .Values.refusesUpgrade .Release.IsUpgrade }}{{ fail "give the current password" }}{{ end }}
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }} }
data:
  {{ .Values.key | default "good" }}: "{{ .Capabilities.KubeVersion.Version }} {{ .Capabilities.APIVersions.Has "apps/v1/Deployment" }}"
---
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}-hook, annotations: {helm.sh/hook: post-install}}
data: {random: "{{ randAlphaNum 8 }}"}
{{ if .Values.extra }}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: extra}}
{{ end }}`,
  });
  const { sync, preview, edit } = await workspace(cwd, 'helmfile.yaml', 'default', newestHelm);
  await sync();
  edit('helmfile.yaml', 'key: good', 'key: not valid');
  edit('helmfile.yaml', 'refusesUpgrade: true', 'refusesUpgrade: false');
  await sync(1);
  edit('helmfile.yaml', 'key: not valid', 'key: good');
  edit('helmfile.yaml', 'refusesUpgrade: false', 'refusesUpgrade: true');
  edit('helmfile.yaml', 'extra: true', 'extra: false');
  edit('helmfile.yaml', 'installed: true', 'installed: false');
  edit('helmfile.yaml', 'broken: false', 'broken: true');

  const previews = await preview();
  expect(outline(previews)).toEqual([
    'twin upgrade: removed ConfigMap extra',
    'twin uninstall: removed ConfigMap twin',
    'picky none',
    expect.stringMatching(
      /^broken unchecked: execution error at \(app\/templates\/all.yaml.*the chart needs a host$/,
    ),
    'invalid none',
  ]);
  expect(previews[2]).toMatchObject({
    notes: [expect.stringContaining('give the current password')],
  });
  expect(previews[4]).toMatchObject({ notes: [expect.stringContaining('revision 2 is failed')] });
  expect(previews.map(needsSync)).toEqual([true, true, false, false, true]);
});
