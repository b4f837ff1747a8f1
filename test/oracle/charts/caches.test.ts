// Remote charts, as they are found among what the real helmfile and Helm have fetched.
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { helmfileHas, isWithin } from '../../../common/src/capabilities';
import { startChartRepository } from '../../rig/chart-repository';
import { writeFiles } from '../../rig/files';
import { helmfile, isolatedEnv } from '../../rig/helmfile';
import { startRegistry } from '../../rig/registry';
import { helmfileVersion, helmVersions } from '../../rig/tools';
import { expectSame, ours } from './compare';

const chartSaying = (word: string) =>
  writeFiles({
    'Chart.yaml': 'apiVersion: v2\nname: app\nversion: 0.0.1\n',
    'templates/a.yaml': `kind: ${word}\nversion: {{ .Chart.Version }}\n`,
  });

describe.each(helmVersions)('under Helm %i', (version) => {
  async function workspace() {
    const [folder, env] = [writeFiles({}), await isolatedEnv({ helm: version })];
    const declare = (url: string, release: object, files = {}) => {
      const state = {
        repositories: [{ name: 'repo', url }],
        releases: [{ name: 'web', chart: 'repo/app', ...release }],
      };
      writeFiles({ 'helmfile.yaml': stringify(state), ...files }, folder);
    };
    const own = () => ours(folder, version, env);
    const fetchAndCompare = async () => {
      const theirs = await helmfile(['template'], { cwd: folder, env });
      expect(theirs.exitCode, theirs.stderr).toBe(0);
      expectSame(own(), theirs);
    };
    return { declare, own, fetchAndCompare };
  }
  const unknown = (reason: RegExp) => ({ kind: 'unknown', reason: expect.stringMatching(reason) });

  test('a chart is unknown until it is fetched, and then has the version that helmfile takes', async () => {
    const { url, publish } = await startChartRepository();
    await publish(chartSaying('First'), '1.2.0', '1.10.0', '2.0.0-rc.1');
    const { declare, own, fetchAndCompare } = await workspace();
    declare(url, { version: '^1' });
    expect(own()).toMatchObject(unknown(/not fetched the index of the repository repo/));
    await fetchAndCompare();
    declare(`${url}/`, {});
    expect(own().text).toContain('version: 1.10.0');
    declare(url, { version: '3' });
    expect(own()).toMatchObject(unknown(/has no version 3 of app/));

    const lock = {
      version: '1.5.2',
      dependencies: [{ name: 'app', repository: url, version: '1.2.0' }],
    };
    declare(url, { version: '^1' }, { 'helmfile.lock': stringify(lock) });
    expect(own()).toMatchObject(unknown(/not fetched app 1.2.0/));
    await fetchAndCompare();

    const parent = `apiVersion: v2\nname: parent\nversion: 1.0.0\ndependencies: [{name: app, version: ~1.2, repository: "${url}"}]\n`;
    declare(url, { chart: './parent' }, { 'parent/Chart.yaml': parent });
    expect(own().text).toContain('parent/charts/app/templates/a.yaml\nkind: First\nversion: 1.2.0');
  });

  test.runIf(helmfileHas(helmfileVersion, 'keepsPulledCharts'))(
    'a chart from a registry is the one that helmfile has pulled for its version as written',
    async () => {
      const { address, publish } = await startRegistry();
      await publish(chartSaying('Pulled'), 'app', '1.2.0', '1.3.0');
      const { declare, own, fetchAndCompare } = await workspace();
      const repositories = [{ name: 'reg', url: address, oci: true, plainHttp: true }];
      for (const release of [
        { chart: 'reg/app', version: '1.2.0' },
        { chart: `oci://${address}/app`, version: '^1.2', plainHttp: true },
        // An older helmfile refuses a chart from a registry that has no version.
        ...(isWithin(helmfileVersion, { since: '1.2.1' }) ? [{ chart: 'reg/app' }] : []),
      ]) {
        const state = { repositories, releases: [{ name: 'web', ...release }] };
        declare('', {}, { 'helmfile.yaml': stringify(state) });
        if (release.version) expect(own()).toMatchObject(unknown(/has not pulled/));
        await fetchAndCompare();
      }
    },
  );

  test("another repository's chart with the same alias, name and version is not taken", async () => {
    const [first, second] = [await startChartRepository(), await startChartRepository()];
    await first.publish(chartSaying('First'), '1.0.0');
    await second.publish(chartSaying('Second'), '1.0.0');
    const { declare, own, fetchAndCompare } = await workspace();
    declare(first.url, {});
    await fetchAndCompare();
    declare(second.url, {});
    expect(own()).toMatchObject(unknown(/not fetched the index/));

    const repositories = [
      { name: 'repo', url: first.url },
      { name: 'other', url: second.url },
    ];
    const state = { repositories, releases: [{ name: 'web', chart: 'other/app' }] };
    declare('', {}, { 'helmfile.yaml': stringify(state) });
    await fetchAndCompare();
    declare(first.url, {});
    // Helm 3 has written the second archive over the first.
    expect(own()).toMatchObject(
      version === 3 ? unknown(/not fetched app/) : { text: expect.stringContaining('First') },
    );
  });
});
