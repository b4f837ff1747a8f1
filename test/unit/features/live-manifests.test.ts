import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { LiveText } from '../../../client/src/preview/live-text';
import { packed, shop } from './chart-fixture';
import { FROM_OS, lines, useWorkspaces } from './fixture';

const open = useWorkspaces();
const archive = packed(shop);

/** The release `web`, with a values template and further lines of its own. */
async function web(values: string, more: string[] = [], state = {}, chart = archive) {
  const workspace = await open(
    {
      'v.yaml.gotmpl': values,
      'helmfile.yaml': lines(
        'releases:',
        '  - name: web',
        '    chart: ./shop.tgz',
        '    values: [v.yaml.gotmpl]',
        ...more,
      ),
      'shop.tgz': chart,
    },
    state,
  );
  const { client, entry, file } = workspace;
  const deployment = await client.request('helmfile/deployment', { entry });
  const params = { entry, release: deployment.releases[0].key };
  const live = new LiveText(deployment);
  const text = async (revealed = false) => {
    live.take(await client.request('helmfile/liveManifests', params));
    return live.draw(revealed);
  };
  const position = () => {
    const before = (values.includes('$0') ? values : `\n\n\n\n${more.join('\n')}`).split('$0')[0];
    return { line: before.split('\n').length - 1, character: before.split('\n').at(-1).length };
  };
  return {
    ...workspace,
    text,
    /** The notes, as one line. */
    notes: async () => (await text()).split('---')[0].replace(/\n?# /g, ' ').trim(),
    request: (method, own = {}) => client.request(`helmfile/${method}`, { ...params, ...own }),
    releasesHere: () => client.request('helmfile/releasesAt', { file, position: position() }),
    async made() {
      const all = (await text()).split('\n');
      const made = await client.request('helmfile/linesMade', {
        ...params,
        file,
        position: position(),
      });
      return live.linesOf(made).map((line) => all[line].trim());
    },
    async behind(words: string) {
      const line = (await text()).split('\n').findIndex((one) => one.includes(words));
      const found = await client.request('helmfile/valuesBehind', {
        ...params,
        ...live.manifestAt(line),
      });
      return found.map(({ file, range }) => workspace.describe({ uri: client.uri(file), range }));
    },
  };
}

describe('the objects', () => {
  test('follow unsaved text, and outlast values that are half-typed or refused', async () => {
    const { text, notes, client, file } = await web('replicaCount: 2');
    expect(await notes()).toBe('web in default, from the chart shop 1.0.0.');
    await client.replace(file, 'replicaCount: 3');
    const objects = (await text()).replace(/^[^]*?---/, '');
    expect(objects).toContain('replicas: 3');
    for (const [values, reason] of [
      ['replicaCount: 4\nima', /v.yaml.gotmpl:2 is not valid YAML/],
      ['ima', /v.yaml.gotmpl:1 must hold keys/],
      ['replicaCount: {{ .Val', /v.yaml.gotmpl:1 has a template that fails/],
      ['image: { tag: "" }', /Helm would fail.*Give a tag/],
    ] as const) {
      await client.replace(file, values);
      expect(await notes()).toMatch(new RegExp(`^OUT OF DATE. ${reason.source}`));
      expect(await text()).toContain(objects);
    }
    await client.replace(file, '');
    expect(await text()).not.toContain('OUT OF DATE');
  });

  test('are shown where Helm takes a repeated key, and for a release that is not installed', async () => {
    expect(await (await web('limit: 1\nlimit: 2\nreplicaCount: 3')).text()).toContain(
      'replicas: 3',
    );
    const { notes, client, file } = await web('', ['    installed: false']);
    expect(await notes()).toContain('A sync does not install this release.');
    await client.replace(file, 'a: [');
    expect(await notes()).toContain('is not valid YAML');
  });

  test('say what was not applied, and what is unknown', async () => {
    const { notes, text } = await web('debug: {{ exec "x" (list) }}', [
      '    postRenderer: ./patch',
      '    jsonPatches: [{ target: {}, patch: [] }]',
    ]);
    expect(await notes()).toContain('Not applied here: jsonPatches and postRenderer.');
    expect(await notes()).toContain('Both sides of an unknown condition');
    expect(await text()).toMatch(/deployment.yaml\n# Both sides[^]*level: 1/);
  });

  test("take the facts of the release's own cluster", async () => {
    const clusters = { eu: { kubeVersion: 'v1.29.7', apiVersions: [] } };
    expect(await (await web('', ['    kubeContext: eu'], { clusters })).text()).toContain(
      'kube: v1.29.7',
    );
    expect(await (await web('', ['    kubeContext: us'], { clusters })).text()).not.toContain(
      '1.29.7',
    );
  });

  test('are announced as changed when a cluster is connected', async () => {
    const { client, text, entry } = await web('');
    await text();
    const since = client.received.length;
    await client.notify('helmfile/clientState', {
      clusters: { '': { kubeVersion: 'v1.29.7', apiVersions: [] } },
    });
    const news = await client.until(() =>
      client.received.slice(since).find(({ method }) => method === 'helmfile/changed'),
    );
    expect(news.params.entries).toEqual([entry]);
    expect(await text()).toContain('kube: v1.29.7');
  });

  test.each([
    ['pub/c', 'missing'],
    ['https://example.com/c.tgz', 'failed'],
  ])('of %s are %s, which says whether to offer a fetch', async (chart, kind) => {
    const { client, entry } = await open(
      `repositories: [{ name: pub, url: "https://example.com" }]\nreleases: [{ name: a, chart: ${chart} }]`,
    );
    const [{ key: release }] = (await client.request('helmfile/deployment', { entry })).releases;
    const { rendering } = await client.request('helmfile/liveManifests', { entry, release });
    expect(rendering).toEqual({
      kind,
      reason: expect.stringContaining('cannot be rendered, since'),
    });
  });

  test('are masked anew when an edit makes a text secret', async () => {
    const { text, client, file } = await web('nameOverride: s3cr3t-name');
    expect(await text()).toContain('name: s3cr3t-name');
    await client.replace(file, 'nameOverride: s3cr3t-name\npassword: s3cr3t');
    expect(await text()).toContain('name: "***-name"');
  });

  test('are masked by kind and by origin, and a Secret stays so', async () => {
    const { text } = await web(
      lines('password: abc', 'motto: {{ env "FROM_OS" }}', 'nameOverride: a-{{ env "FROM_OS" }}'),
    );
    expect(await text()).toMatch(/login: <hidden>[^]*motto: <hidden>[^]*name: "a-\*\*\*"/);
    expect(await text()).not.toContain(FROM_OS);
    expect(await text(true)).toContain(`motto: ${btoa(FROM_OS)}`);
    expect(await text(true)).toContain('login: <hidden>');
  });
});

describe('the cursor', () => {
  test.each([
    ['$0replicaCount: 2', ['replicas: 2']],
    ['replicaCount: {{ add 1$0 2 }}', ['replicas: 3']],
    ['image:\n$0  tag: v2', ['image: shop:v2']],
    ['d$0b:\n  size: 2Gi\nreplicaCount: 2', ['size: 2Gi']],
    ['global:\n  storageClass: fa$0st', ['storageClassName: fast']],
    ['debug: tr$0ue', ['debug:', 'level: 1']],
    ['replicaCount: 2\n$0\nlimit: 1', []],
    ['unre$0ad: 2', []],
  ])('on %j gives %j', async (values, expected) => {
    expect(await (await web(values)).made()).toEqual(expected);
  });

  test('on a `set` entry gives its line, and on the value that it overrides none', async () => {
    const set = (value) => ['    set:', '      - name: replicaCount', `        value: ${value}`];
    expect(await (await web('replicaCount: 2', set('$05'))).made()).toEqual(['replicas: 5']);
    expect(await (await web('replicaCount: $02', set('5'))).made()).toEqual([]);
  });

  test('is linked in a chart that replaces its values by a copy', async () => {
    const name = 'templates/deployment.yaml';
    const copying = `{{- $_ := set . "Values" (toJson .Values | fromJson) }}\n${shop[name]}`;
    const { made } = await web('$0replicaCount: 2', [], {}, packed({ ...shop, [name]: copying }));
    expect(await made()).toEqual(['replicas: 2']);
  });

  test('on a line gives the most specific value', async () => {
    const { behind } = await web(lines('debug: true', 'level: 7', 'image:', '  tag: v2'));
    expect(await behind('level: 7')).toEqual(['v.yaml.gotmpl:2 level: 7']);
    expect(await behind('debug:')).toEqual(['v.yaml.gotmpl:1 debug: true']);
    expect(await behind('shop:v2')).toEqual(['v.yaml.gotmpl:4 tag: v2']);
    expect(await behind('replicas: 1')).toEqual([]);
  });

  test('tells which releases are meant', async () => {
    const second = ['  - name: api', '    chart: r/c', '    values: [v.yaml.gotmpl]'];
    const names = async (values, more) =>
      (await (await web(values, more)).releasesHere()).map(
        ({ release }) => /web|api/.exec(release)[0],
      );
    expect(await names('$0', second)).toEqual(['web', 'api']);
    expect(await names('', [...second, '    wait: $0true'])).toEqual(['api']);
  });
});

describe("effective values with the chart's defaults", () => {
  test('mark each default, and mask what comes from the OS', async () => {
    const { request } = await web(
      lines('image: { tag: v2 }', 'global:', '  storageClass: {{ env "FROM_OS" }}'),
      ['    set: [{ name: db.port, value: 1 }]'],
    );
    expect(await request('effectiveValues')).not.toContain('replicaCount');
    const text = await request('effectiveValues', { withDefaults: true });
    expect(text).toMatch(/^limit: 1000000 +# chart default$/m);
    expect(text).toMatch(/^ {2}repository: shop +# chart default$/m);
    expect(text).toMatch(/^ {2}tag: v2 +# v.yaml.gotmpl:1$/m);
    expect(text).toMatch(/^ {2}port: 1 +# helmfile.yaml:5$/m);
    expect(text).toMatch(/^password: "" +# chart default$/m);
    expect(text).not.toContain(FROM_OS);
    expect(text).not.toMatch(/storageClass.*chart default/);
    expect(parse(text.replaceAll('********', 'x')).db).toMatchObject({
      size: '8Gi',
      probe: { seconds: 10 },
    });
  });

  test('take no item of a `set` entry for a default', async () => {
    const { client, entry } = await open({
      'helmfile.yaml.gotmpl': lines(
        'releases:',
        '  - name: a',
        '    chart: ./shop.tgz',
        '    set:',
        '      - { name: hosts, values: [one, {{ env "FROM_OS" }}] }',
        '      - { name: "ports[0].name", value: {{ env "FROM_OS" }} }',
      ),
      'shop.tgz': archive,
    });
    const [{ key: release }] = (await client.request('helmfile/deployment', { entry })).releases;
    for (const withDefaults of [false, true]) {
      const text = await client.request('helmfile/effectiveValues', {
        entry,
        release,
        withDefaults,
      });
      expect(text).not.toContain(FROM_OS);
      expect(text).toMatch(/- one +# helmfile.yaml.gotmpl:5\n/);
      expect(text).toMatch(/- name: \*+ +# helmfile.yaml.gotmpl:6\n/);
    }
  });

  test('say why a chart is missing, and show the rest', async () => {
    const { client, entry } = await open('releases: [{ name: a, chart: r/c, values: [{ x: 1 }] }]');
    const [{ key: release }] = (await client.request('helmfile/deployment', { entry })).releases;
    expect(
      await client.request('helmfile/effectiveValues', { entry, release, withDefaults: true }),
    ).toMatch(/defaults cannot be shown, since .*\nx: 1/);
  });
});
