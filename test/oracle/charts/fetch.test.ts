// `helmfile-ls fetch` and `outdated`, against a real chart repository and a real registry.
import { execa } from 'execa';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { builtServer } from '../../rig/build';
import { startChartRepository, startSilentRepository } from '../../rig/chart-repository';
import { credentialsFor } from '../../rig/credentials';
import { tempFolder, writeFiles } from '../../rig/files';
import { helm, helmfile, helmfileLs, isolatedEnv } from '../../rig/helmfile';
import { waitFor } from '../../rig/processes';
import { startRegistry } from '../../rig/registry';
import { helmVersions, isPinnedHelmfile, newestHelm } from '../../rig/tools';

const login = { username: 'reader', password: 'Tr0ub4dor-and-3' };

const chartSaying = (word: string) =>
  writeFiles({
    'Chart.yaml': 'apiVersion: v2\nname: app\nversion: 0.0.1\n',
    'templates/a.yaml': `kind: ${word}\nmade: {{ .Release.Name }} of ${word} {{ .Chart.Version }}\n`,
  });

async function workspace(files: Record<string, string>, version = newestHelm) {
  const cwd = writeFiles(files);
  const env = { ...(await isolatedEnv({ helm: version })), TMPDIR: tempFolder() } as Record<
    string,
    string
  >;
  const ours = (...args: string[]) => helmfileLs(args, { cwd, env });
  const madeIn = ({ stdout, stderr }) => [...(stdout.match(/(?<=^made: ).*/gm) ?? [stderr])].sort();
  return {
    cwd,
    env,
    ours,
    made: async (...args: string[]) => madeIn(await ours('template', ...args)),
    madeByHelmfile: async () => madeIn(await helmfile(['template'], { cwd, env })),
    listed: async () => JSON.parse((await helm(['repo', 'list', '-o=json'], { env })).stdout),
  };
}

describe.each(helmVersions)('under Helm %i', (version) => {
  test('a private repository gives the charts of every environment, lock file and dependency', async () => {
    const { url, publish, requests } = await startChartRepository(login);
    await publish(chartSaying('Private'), '1.0.0', '1.1.0', '1.2.0', '2.0.0');
    const dependency = { name: 'app', version: '^1', repository: url };
    const files = {
      'helmfile.yaml.gotmpl': `environments: {default: {values: [{v: ^1}]}, prod: {values: [{v: 2.0.0}]}}
---
repositories: [{name: my-repo, url: "${url}", username: ${login.username}}]
releases:
  - {name: web, chart: my-repo/app, version: "{{ .Values.v }}"}
  - {name: parent, chart: ./parent}
`,
      'helmfile.lock': stringify({
        version: '0.171.0',
        dependencies: ['1.1.0', '2.0.0'].map((version) => ({ ...dependency, version })),
      }),
      'parent/Chart.yaml': stringify({
        apiVersion: 'v2',
        name: 'parent',
        version: '1.0.0',
        dependencies: [dependency],
      }),
    };
    const { cwd, env, ours, made, madeByHelmfile, listed } = await workspace(files, version);

    const refused = await ours('fetch');
    expect(refused).toMatchObject({ exitCode: 1, stdout: '0 charts fetched, 3 failed.\n' });
    expect(refused.stderr).toMatch(/my-repo\/app 1\.1\.0: failed: .*401/);

    env.MY_REPO_PASSWORD = login.password;
    expect(await ours('fetch')).toMatchObject({ exitCode: 0, stdout: '3 charts fetched.\n' });
    const expected = ['parent of Private 1.2.0', 'web of Private 1.1.0'];
    expect(await made()).toEqual(expected);
    expect(await made('-e', 'prod')).toContain('web of Private 2.0.0');
    expect(await listed()).toEqual([{ name: 'my-repo', url }]);
    expect(readdirSync(cwd, { recursive: true })).toHaveLength(4);
    expect(readdirSync(env.TMPDIR)).toEqual([]);

    // Helm has the login by now.
    delete env.MY_REPO_PASSWORD;
    requests.length = 0;
    expect((await ours('fetch')).stdout).toBe('0 charts fetched, 3 already here.\n');
    expect(requests).toEqual(['/index.yaml']);
    expect(JSON.parse((await ours('outdated', '--output=json')).stdout)).toEqual([
      {
        ...{ name: 'web', namespace: '', chart: 'my-repo/app', version: '1.1.0', newest: '2.0.0' },
        ...{ newestAppVersion: '', file: 'helmfile.yaml.gotmpl', environments: ['default'] },
      },
    ]);

    env.MY_REPO_PASSWORD = login.password;
    expect(await madeByHelmfile()).toEqual(expected);
  });

  test("a private registry gives its charts, and helmfile's own cache is left alone", async () => {
    const { address, caFile, publish } = await startRegistry(login);
    await publish(chartSaying('Pulled'), 'app', '1.2.0', '1.3.0', '2.0.0');
    const state = (password: string, ...more: object[]) => ({
      'helmfile.yaml': stringify({
        repositories: [
          { name: 'reg', url: address, oci: true, caFile: 'ca.pem', ...login, password },
        ],
        releases: [{ name: 'web', chart: 'reg/app', version: '1.2.0' }, ...more],
      }),
    });
    const dependencies = [{ name: 'app', version: '~1.3', repository: `oci://${address}` }];
    const files = {
      ...state('Wr0ng-and-secret'),
      'ca.pem': readFileSync(caFile, 'utf8'),
      'parent/Chart.yaml': stringify({
        apiVersion: 'v2',
        name: 'parent',
        version: '1.0.0',
        dependencies,
      }),
    };
    const { cwd, env, ours, made, madeByHelmfile } = await workspace(files, version);
    const refused = await ours('fetch');
    expect(refused.stderr).toMatch(/reg\/app 1\.2\.0: failed: .*(401|unauthorized)/i);
    expect(refused.stderr).not.toContain('Wr0ng');

    const others = [
      { name: 'ranged', chart: `oci://${address}/app`, version: '^1' },
      { name: 'tagged', chart: `oci://${address}/app:2.0.0` },
      { name: 'parent', chart: './parent' },
    ];
    writeFiles(state(login.password, ...others), cwd);
    const { exitCode, stderr } = await ours('fetch');
    expect(exitCode, stderr).toBe(0);
    expect(await made()).toEqual([
      'parent of Pulled 1.3.0',
      'ranged of Pulled 1.3.0',
      'tagged of Pulled 2.0.0',
      'web of Pulled 1.2.0',
    ]);
    expect(existsSync(env.HELMFILE_CACHE_HOME)).toBe(false);
    expect((await ours('outdated')).stdout.replace(/[ \t]+/g, ' ').split('\n')).toEqual([
      'NAME NAMESPACE CHART VERSION NEWEST ENVIRONMENTS',
      'web reg/app 1.2.0 2.0.0 default',
      `ranged oci://${address}/app 1.3.0 2.0.0 default`,
      '',
    ]);

    writeFiles(state(login.password), cwd);
    if (isPinnedHelmfile) expect(await madeByHelmfile()).toEqual(['web of Pulled 1.2.0']);
  });

  test('a repository under TLS takes its own authority and a client certificate', async () => {
    const pems = await credentialsFor(login);
    const pair = { cert: pems['cert.pem'], key: pems['key.pem'] };
    const { url, publish } = await startChartRepository(undefined, pair);
    await publish(chartSaying('Secured'), '1.0.0');
    const state = (access: object) => ({
      'helmfile.yaml': stringify({
        repositories: [{ name: 'own', url, ...access }],
        releases: [{ name: 'web', chart: 'own/app' }],
      }),
    });
    const { cwd, ours, made, madeByHelmfile } = await workspace({ ...pems, ...state({}) }, version);
    expect((await ours('fetch')).stderr).toMatch(/own\/app: failed: .*unknown authority/);

    writeFiles(state({ caFile: 'cert.pem', certFile: 'cert.pem', keyFile: 'key.pem' }), cwd);
    expect(await ours('fetch')).toMatchObject({ exitCode: 0, stdout: '1 chart fetched.\n' });
    expect(await made()).toEqual(['web of Secured 1.0.0']);
    expect(await madeByHelmfile()).toEqual(['web of Secured 1.0.0']);
  });

  test('a digest picks its chart from a registry, whichever is the newest', async () => {
    const { address, publish } = await startRegistry();
    const [digest] = await publish(chartSaying('Pinned'), 'app', '1.0.0', '2.0.0');
    const releases = [
      { name: 'bare', chart: `oci://${address}/app@${digest}`, plainHttp: true },
      { name: 'tagged', chart: `oci://${address}/app:1.0.0@${digest}`, plainHttp: true },
    ];
    const files = { 'helmfile.yaml': stringify({ releases }) };
    const { ours, made, madeByHelmfile } = await workspace(files, version);
    const { exitCode, stderr } = await ours('fetch');
    expect(exitCode, stderr).toBe(0);
    const expected = ['bare of Pinned 1.0.0', 'tagged of Pinned 1.0.0'];
    expect(await made()).toEqual(expected);
    if (isPinnedHelmfile) expect(await madeByHelmfile()).toEqual(expected);
  });
});

test('a repository that never answers spoils only its own charts, and Ctrl+C ends the wait', async () => {
  const [alive, silent] = [await startChartRepository(), await startSilentRepository()];
  await alive.publish(chartSaying('Alive'), '1.0.0');
  const { cwd, env, ours, made } = await workspace({
    'helmfile.yaml': stringify({
      repositories: [
        { name: 'silent', url: silent.url, ...login },
        { name: 'alive', url: alive.url },
      ],
      releases: [
        { name: 'waits', chart: 'silent/app' },
        { name: 'web', chart: 'alive/app' },
      ],
    }),
  });
  const fetching = execa(process.execPath, [await builtServer(), 'fetch'], {
    cwd,
    env,
    extendEnv: false,
    reject: false,
  });
  let said = '';
  fetching.stderr.on('data', (text) => (said += text));
  await waitFor('the other chart', () => said.includes('[1/2] alive/app 1.0.0: fetched'));
  await waitFor('the silent server to be asked', () => silent.sockets.length > 0);
  fetching.kill('SIGINT');
  expect(await fetching).toMatchObject({ exitCode: 130, stdout: '' });
  await waitFor('Helm to end', () => silent.sockets.every(({ closed }) => closed));
  expect(readdirSync(env.TMPDIR)).toEqual([]);
  expect(await made()).toEqual(['web of Alive 1.0.0']);

  const bounded = await ours('fetch', '--timeout=1', '-l', 'name=waits');
  expect(bounded.stderr).toContain('silent/app: failed: helm gave no answer in 1 seconds.');
  expect(bounded.exitCode).toBe(1);
});

test('environments that give one name to two repositories each get their own chart', async () => {
  const [first, second] = [await startChartRepository(), await startChartRepository(login)];
  await first.publish(chartSaying('First'), '1.0.0');
  await second.publish(chartSaying('Second'), '1.0.0');
  const editIndex = ({ folder }, from: string | RegExp, to: string) =>
    writeFiles(
      { 'index.yaml': readFileSync(join(folder, 'index.yaml'), 'utf8').replace(from, to) },
      folder,
    );
  // Helm does not mind an archive that lacks the digest which the index gives.
  const digest = 'ab'.repeat(32);
  editIndex(first, /digest: .*/, `digest: ${digest}`);
  // Only an archive with a relative address gets the login that is in its repository's.
  editIndex(second, `${second.url}/`, '');
  const withLogin = second.url.replace('//', `//${login.username}:${login.password}@`);
  const { env, ours, made, listed } = await workspace({
    'helmfile.yaml.gotmpl': `environments:
  default: {values: [{url: "${first.url}"}]}
  prod: {values: [{url: "${withLogin}"}]}
---
repositories: [{name: repo, url: "{{ .Values.url }}"}]
releases: [{name: web, chart: repo/app, version: 1.0.0}]
`,
  });
  expect((await ours('fetch')).stdout).toBe('2 charts fetched.\n');
  expect([await made(), await made('-e', 'prod')]).toEqual([
    ['web of First 1.0.0'],
    ['web of Second 1.0.0'],
  ]);
  expect(await listed()).toEqual([{ name: 'repo', url: first.url }]);
  expect(existsSync(join(env.HELM_CACHE_HOME, 'content/ab', `${digest}.chart`))).toBe(false);

  // What cannot be fetched again stays as it was.
  writeFiles({ 'app-1.0.0.tgz': '<html>Please log in.</html>' }, first.folder);
  rmSync(join(second.folder, 'index.yaml'));
  const { exitCode, stdout, stderr } = await ours('fetch');
  expect({ exitCode, stdout }).toEqual({
    exitCode: 0,
    stdout: '0 charts fetched, 2 already here.\n',
  });
  expect(stderr).toContain('What its repository sent is no archive.');
  expect(stderr).toMatch(/repo could not be brought up to date: .*404/);
  expect(stderr).not.toContain(login.password);
  expect(await made()).toEqual(['web of First 1.0.0']);
});

test.runIf(process.platform !== 'win32')(
  'nothing of the workspace runs, no password is an argument, and the limit holds',
  async () => {
    const { url, publish } = await startChartRepository(login);
    await publish(chartSaying('Private'), '1.0.0', '1.1.0', '1.2.0');
    const calls = join(tempFolder(), 'calls');
    const { cwd, ours } = await workspace({
      'helmfile.yaml.gotmpl': `helmBinary: ./own.sh
helmDefaults: {postRenderer: ./own.sh}
hooks: [{events: [prepare], command: ./own.sh}]
repositories:
  - ${JSON.stringify({ name: 'repo', url, ...login })}
  - {name: vault, url: "${url}/vault", username: me, password: {{ exec "./own.sh" list | quote }} }
releases:
{{- range $index, $version := list "1.0.0" "1.1.0" "1.2.0" "9.0.0" }}
  - {name: web{{ $index }}, chart: repo/app, version: {{ $version }} }
{{- end }}
  - {name: locked, chart: vault/app}
  - {name: asked, chart: repo/app, version: {{ exec "./own.sh" list | quote }} }
`,
    });
    const script = (name: string, text: string) =>
      writeFileSync(join(cwd, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
    script('own.sh', `echo own >> ${calls}`);
    script(
      'spy.sh',
      `echo "start $*" >> ${calls}; helm "$@"; code=$?; echo end >> ${calls}; exit $code`,
    );
    const { exitCode, stdout, stderr } = await ours(
      'fetch',
      '--helm-binary=./spy.sh',
      '--concurrency=1',
    );
    expect({ exitCode, stdout }).toEqual({ exitCode: 1, stdout: '3 charts fetched, 2 failed.\n' });
    expect(stderr).toContain('repo/app 9.0.0: failed: Its repository has no version that fits.');
    expect(stderr).toMatch(/vault\/app: failed: .*401.* set VAULT_USERNAME and VAULT_PASSWORD\./);
    expect(stderr).toMatch(/asked: It is left out, since .*exec/);
    const log = readFileSync(calls, 'utf8');
    expect(log).toMatch(/^(start (repo (add|update)|pull) .*\nend\n){6}$/);
    expect(log + stderr).not.toContain(login.password);
  },
);
