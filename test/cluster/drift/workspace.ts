import { join } from 'node:path';
import { expect } from 'vitest';
import { stringify } from 'yaml';
import { marksOf } from '../../../client/src/commands/inspect/marks';
import { PreviewCache } from '../../../client/src/preview/cache';
import { driftLines } from '../../../client/src/preview/drift-text';
import { previewReleases, type Compared } from '../../../client/src/preview/preview';
import { createService } from '../../../server/src/service';
import type { Cluster } from '../../rig/cluster';
import { tempFolder, writeFiles } from '../../rig/files';
import { helmfile, isolatedEnv, type Env } from '../../rig/helmfile';
import { helmfileVersion } from '../../rig/tools';
import { layer, newNamespace } from '../cluster/support';

export interface Declared {
  /** What the release's chart renders. A text is a template. */
  objects?: (object | string)[];
  /** More files of its chart. */
  files?: Record<string, string>;
  chartVersion?: string;
  /** Keys of the release. */
  fields?: object;
}

export function loadDeployment(cwd: string, env: Env) {
  const service = createService({
    folders: [cwd],
    variables: env,
    client: { helmfileVersion },
    onDiagnostics() {},
    onChanged() {},
    onError: expect.unreachable,
  });
  const entry = join(cwd, 'helmfile.yaml');
  const deployment = service.deployment({ entry, environment: 'default', withSecrets: true });
  service.dispose();
  return deployment;
}

/** A helmfile in a namespace of its own, where each release has a chart of its own. */
export async function workspace(plane: Cluster, helm: 3 | 4) {
  const env = await isolatedEnv({ helm, kubeconfig: plane.kubeconfig });
  const [cwd, namespace] = [tempFolder(), await newNamespace(plane)];
  const helmDefaults = { skipDeps: true, createNamespace: false };
  return {
    cwd,
    env,
    namespace,
    kubectl: (line: string, input?: object) =>
      plane.kubectl([`--namespace=${namespace}`, ...line.split(' ')], JSON.stringify(input)),
    declare(all: Record<string, Declared>) {
      const releases = Object.entries(all).map(([name, declared]) => {
        const { objects = [], files, chartVersion = '1.0.0', fields } = declared;
        const texts = objects.map((one) =>
          typeof one === 'string' ? one : JSON.stringify(one, null, 1),
        );
        const chart = { apiVersion: 'v2', name, version: chartVersion };
        writeFiles(
          {
            'Chart.yaml': JSON.stringify(chart),
            'templates/all.yaml': texts.join('\n---\n'),
            ...files,
          },
          join(cwd, name),
        );
        return { name, namespace, chart: `./${name}`, ...fields };
      });
      writeFiles({ 'helmfile.yaml': stringify({ helmDefaults, releases }) }, cwd);
    },
    /** Gives the names of the releases that Helm failed on. */
    async sync(...names: string[]) {
      const selectors = names.map((name) => `--selector=name=${name}`);
      const { exitCode, stderr } = await helmfile([...selectors, 'sync', '--concurrency=4'], {
        cwd,
        env,
      });
      const table = stderr.split(/Failed Releases|FAILED RELEASES/)[1]?.split('\n\n')[0] ?? '';
      const failed = [...table.matchAll(/^([a-z][\w-]*) .*\.\//gm)].map(([, name]) => name).sort();
      expect(failed.length > 0, stderr).toBe(exitCode !== 0);
      return failed;
    },
    async check(
      options: { quick?: boolean; env?: Env; onProgress?: (count: number) => void } = {},
    ) {
      const own = { ...env, ...options.env };
      const deployment = loadDeployment(cwd, own);
      const previews = await previewReleases({
        ...options,
        clusters: layer(own),
        programs: { helmfile: 'helmfile', env: own },
        deployment,
        releases: deployment.releases,
        signal: new AbortController().signal,
      });
      expect(previews.flatMap((one) => ('problem' in one ? one.problem : []))).toEqual([]);
      const all = previews as Compared[];
      const cache = new PreviewCache();
      const each = <T>(pick: (one: Compared) => T) =>
        Object.fromEntries(all.map((one) => [one.release.name, pick(one)]));
      return {
        of: each((one) => one),
        drift: each(({ drift, origins }) => drift.flatMap((object) => driftLines(object, origins))),
        rows: each((one) => {
          cache.remember(deployment, one);
          const summary = cache.of(deployment, one.release, one.target, one.record)!;
          return marksOf(summary, true)
            .map(({ text }) => text)
            .join(' · ');
        }),
      };
    },
  };
}

export const configMap = (name: string, data: object = { a: 'b' }, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, ...metadata },
  data,
});

export const deployment = (
  name: string,
  container = {},
  spec = {},
  labels: object = { app: name },
) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name },
  spec: {
    replicas: 2,
    selector: { matchLabels: labels },
    template: {
      metadata: { labels },
      spec: { hostNetwork: false, containers: [{ name: 'main', image: 'app:1', ...container }] },
    },
    ...spec,
  },
});

export const definition = (group: string, properties: object) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `things.${group}` },
  spec: {
    group,
    scope: 'Namespaced',
    names: { plural: 'things', kind: 'Thing' },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', properties } },
      },
    ],
  },
});
