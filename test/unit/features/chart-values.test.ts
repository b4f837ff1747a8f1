import { createHash } from 'node:crypto';
import { describe, expect, onTestFinished, test } from 'vitest';
import { URI } from 'vscode-uri';
import { Comments } from '../../../server/src/features/chart-values/comments';
import { Converter, Uris } from '../../../server/src/lsp/convert';
import { toDiagnostic } from '../../../server/src/lsp/diagnostics';
import { createService } from '../../../server/src/service';
import { entryOf, locateIn, parseYaml } from '../../../server/src/yaml';
import { writeFiles } from '../../rig/files';
import { richCapabilities } from '../lsp/client';
import { packed, shop, under } from './chart-fixture';
import { lines, useWorkspaces } from './fixture';

const archive = packed(shop);
const digest = createHash('sha256').update(archive).digest('hex');
const home = writeFiles({
  'helm/repositories.yaml': 'repositories: [{ name: pub, url: "https://charts.example.com" }]',
  'helm/repository/pub-index.yaml': lines(
    'apiVersion: v1',
    'entries:',
    '  shop:',
    `  - digest: ${digest}`,
    '    name: shop',
    '    urls:',
    '    - https://charts.example.com/shop-1.0.0.tgz',
    '    version: 1.0.0',
  ),
  [`helm/content/${digest.slice(0, 2)}/${digest}.chart`]: archive,
  ...under('helmfile/reg/shop/1.0.0/shop', shop),
});
const env = {
  HELM_CONFIG_HOME: `${home}/helm`,
  HELM_CACHE_HOME: `${home}/helm`,
  HELMFILE_CACHE_HOME: `${home}/helmfile`,
};
const open = useWorkspaces({ env, initialize: { initializationOptions: { settings: {} } } });
const openInOtherEditor = useWorkspaces({ env });

const state = (chart: string, ...body: string[]) =>
  lines(
    'repositories:',
    '  - { name: pub, url: "https://charts.example.com" }',
    '  - { name: reg, url: registry.example.com/charts, oci: true }',
    'releases:',
    '  - name: web',
    `    chart: ${chart}`,
    '    version: 1.0.0',
    ...body.map((line) => `    ${line}`),
  );
const inState = (...body: string[]) => ({
  'helmfile.yaml.gotmpl': state('pub/shop', ...body),
});
const inValues = (text: string, chart = './shop.tgz', name = 'v.yaml') => ({
  'helmfile.yaml': state(chart, `values: [${name}]`),
  [name]: text,
  'shop.tgz': archive,
  ...under('shop', shop),
});

const items = async (files) => (await (await open(files)).ask('completion')) ?? [];
const labels = async (files) => (await items(files)).map(({ label }) => label);
const hover = async (files) => (await (await open(files)).ask('hover'))?.contents.value;

/** Each place as its file within the chart, and the whole line. */
async function places(files, method = 'definition') {
  const { ask, client } = await open(files);
  const found = await ask(method, { context: { includeDeclaration: false } });
  const describe = async ({ uri, range }) => {
    const { path } = URI.parse(uri);
    const text = await client.request('helmfile/chartFile', { file: path });
    const line = text?.split('\n')[range.start.line].trim();
    return `${path.replace(/.*(shop\.tgz|\.chart)\//, '')}: ${line}`;
  };
  return Promise.all((found ?? []).map(describe));
}

describe('completion', () => {
  test.each(['./shop', './shop.tgz', 'pub/shop', 'reg/shop'])(
    'has the keys of defaults, schema, templates and subcharts of %s',
    async (chart) => {
      expect(await labels(inValues('$0', chart))).toEqual(
        expect.arrayContaining('replicaCount strategy nameOverride db global bucket'.split(' ')),
      );
    },
  );

  test.each([
    ['db:\n  $0', ['enabled', 'exports', 'global', 'port', 'probe', 'size']],
    ['db:\n  probe:\n    $0', ['seconds']],
    ['global:\n  $0', ['storageClass']],
    ['ports:\n  - $0', ['name']],
    ['strategy: $0', ['Recreate', 'Rolling']],
    ['db:\n  enabled: $0', ['false', 'true']],
    ['store:\n  $0', []],
    ['image:\n  tag: x\n  rep$0\nlimit: [', ['repository']],
  ])('in %j', async (text, expected) => {
    expect((await labels(inValues(text))).sort()).toEqual(expected);
  });

  test('works in a half-typed template', async () => {
    const text = lines('{{ if .Values.on }}', 'image:', '  tag: {{ .Values.tag }}', '  re$0');
    expect(await labels(inValues(text, 'pub/shop', 'v.yaml.gotmpl'))).toContain('repository');
  });

  test.each([
    [['values:', '  - image:', '      $0']],
    [['values:', '  - image:', '      tag: x', '      re$0', '      other: y']],
    [['values:', '  - image:', '      re$0', '      tag: {{ .Values.']],
    [['valuesTemplate:', '  - image: { $0 }']],
    [['set:', '  - name: image.$0']],
    [['setString:', '  - name: image.re$0', '    value: x']],
    [['setTemplate:', '  - { name: "image.$0", value: x }']],
  ])('works in a state: %j', async (body) => {
    expect(await labels(inState(...body))).toContain('repository');
  });

  test('works in a template of releases, and in a branch not taken', async () => {
    const inherited = lines(
      'templates:',
      '  base:',
      '    values:',
      '      - image:',
      '          $0',
      'releases:',
      '  - { name: a, chart: ./shop, inherit: [{ template: base }] }',
    );
    expect(await labels({ 'helmfile.yaml': inherited, ...under('shop', shop) })).toContain('tag');
    const text = state('reg/shop', 'values:', '  - re$0').replace(
      'releases:\n',
      '$&{{ if false }}\n',
    );
    expect(await labels({ 'helmfile.yaml.gotmpl': `${text}{{ end }}` })).toContain('replicaCount');
  });

  test('follows the escapes and indexes of a `set` name, and offers its values', async () => {
    const found = await items(inState('set:', '  - name: a$0'));
    expect(found.find(({ label }) => label === 'app.ini').textEdit.newText).toBe('app\\.ini.');
    expect(await labels(inState('set:', '  - name: app\\.ini.$0'))).toEqual(['mode']);
    expect(await labels(inState('set:', '  - name: ports[3].$0'))).toEqual(['name']);
    expect(await labels(inState('set:', '  - name: strategy', '    value: $0'))).toContain(
      'Rolling',
    );
  });

  test('still has the defaults of a local chart that lacks a dependency', async () => {
    const files = inValues('$0', './shop');
    delete files['shop/charts/store-2.0.0.tgz'];
    expect(await labels(files)).toEqual(expect.arrayContaining(['replicaCount', 'strategy']));
  });

  test('has nothing of a chart that is not at hand', async () => {
    expect(await labels(inValues('$0', 'pub/other'))).toEqual([]);
  });
});

describe('hover', () => {
  test.each([
    ['replica$0Count: 2', "**replicaCount**\n\nHow many Pods run\n\nThe chart's default: `1`"],
    ['li$0mit: 2', "**limit**\n\nThe chart's default: `1000000`"],
    ['pass$0word: x', '**password**\n\nThe chart\'s default: `""`'],
    [
      'im$0age:',
      "**image**\n\nThe chart's default:\n\n```yaml\nrepository: shop\ntag: stable\n```",
    ],
    ['str$0ategy: x', '**strategy**\n\nHow Pods are replaced\n\nOne of `Recreate`, `Rolling`.'],
    ['name$0Override: x', "**nameOverride**\n\nThe chart's templates read it. It has no default."],
    [
      'db:\n  si$0ze: x',
      "**size**\n\nSize of the volume\n\nThe chart's default: `8Gi`\n\nIt overrides that of the subchart store: `1Gi`",
    ],
    [
      'global:\n  storage$0Class: x',
      "**storageClass**\n\nThe class of every volume\n\nThe subchart store's default: `standard`",
    ],
    ['buc$0ket: x', "**bucket**\n\nWhere backups go\n\nThe subchart store's default: `none`"],
    ['repl$0icas: 2', undefined],
  ])('on %j', async (text, expected) => {
    expect(await hover(inValues(text))).toBe(expected);
  });

  test('is on each step of a `set` name', async () => {
    expect(await hover(inState('set:', '  - name: db.pro$0be.seconds'))).toContain(
      'subchart probe',
    );
    expect(await hover(inState('set:', '  - name: db.probe.sec$0onds'))).toContain('two probes');
  });

  test('tells apart the charts that share a file', async () => {
    const text = await hover({
      ...inValues('replica$0Count: 2'),
      'helmfile.yaml': lines(
        'releases:',
        ...['shop.tgz', 'shop', 'mail'].map(
          (chart, index) => `  - { name: r${index}, chart: ./${chart}, values: [v.yaml] }`,
        ),
      ),
      'mail/Chart.yaml': lines('name: mail', 'version: 3.0.0'),
      'mail/values.yaml': 'replicaCount: 5',
    });
    expect(text).toMatch(/^\S+\s+\*\*In shop 1.0.0\*\*[^*]+`1`\s+\*\*In mail 3.0.0\*\*[^*]+`5`$/);
  });

  test.each([
    ['helm-docs', '# - old: example\n# -- (int) One\n# two\n# @section -- A\nkey: 1', 'One\ntwo'],
    [
      'its default',
      '# -- One\n# @default -- the name\nkey:',
      'One\n\nIn effect by default: the name',
    ],
    ['its older form', '# key -- One\n\nother: 1\nkey: 1', 'One'],
    [
      'Bitnami',
      '## @param key [object] One\n## two\n## @param b Other\n##\nb: 1\nkey: {}',
      'One\ntwo',
    ],
    ['Bitnami, above a parent', '## One\n## @param key.a Other\n## more\nkey:\n  a: 1', 'One'],
    ['a schema', '# @schema\n# type: string\n# @schema\n# One\nkey: a # @schema type:x', 'One'],
    ['a banner', '#########\r\n# One\r\n#########\r\nkey: a\r\n', 'One'],
    ['an example of the key before', 'rules: []\n# - verbs: []\n#   kind: a\nkey: a', undefined],
    ['a comment inside the key before', 'a:\n  b: 1\n  # Inner\nkey: "a # b"', undefined],
  ])('reads the comments of %s', (_, text, expected) => {
    const entry = entryOf(parseYaml(text, locateIn('')).documents[0], 'key');
    expect(new Comments(text).on(['key'], entry)).toBe(expected);
  });
});

describe('navigation', () => {
  const store = 'charts/store-2.0.0.tgz';

  test.each([
    ['image:\n  t$0ag: x', ['values.yaml: tag: stable']],
    ['db:\n  si$0ze: x', ['values.yaml: size: 8Gi', `${store}/values.yaml: size: 1Gi`]],
    ['db:\n  ena$0bled: true', ['Chart.yaml: condition: db.enabled']],
    ['stra$0tegy: x', ['values.schema.json: "strategy": {']],
    ['deb$0ug: x', ['templates/deployment.yaml: {{- if .Values.debug }}']],
  ])('defines %j', async (text, expected) => {
    expect(await places(inValues(text))).toEqual(expected);
  });

  test('defines the name of a `set` entry', async () => {
    expect(await places(inState('set:', '  - name: image.ta$0g'))).toEqual([
      'values.yaml: tag: stable',
    ]);
  });

  test.each([
    ['replica$0Count: 2', ['templates/deployment.yaml: replicas: {{ .Values.replicaCount }}']],
    ['db:\n  si$0ze: x', [`${store}/templates/claim.yaml: size: {{ .Values.size }}`]],
    [
      'global:\n  storage$0Class: x',
      [`${store}/templates/claim.yaml: storageClassName: {{ .Values.global.storageClass }}`],
    ],
    ['repl$0icas: 2', []],
  ])('finds the templates that read %j', async (text, expected) => {
    expect(await places(inValues(text), 'references')).toEqual(expected);
  });

  test.each([
    ['./shop', 'file', 'file'],
    ['./shop.tgz', 'helmfile-chart', undefined],
    ['pub/shop', 'helmfile-chart', undefined],
    ['reg/shop', 'helmfile-chart', 'file'],
  ])('a file of %s is a %s, and for another editor a %s', async (chart, ours, others) => {
    for (const [opener, scheme] of [[open, ours] as const, [openInOtherEditor, others] as const]) {
      const { ask } = await opener(inValues('replica$0Count: 2', chart));
      for (const method of ['definition', 'references']) {
        const found = await ask(method, { context: { includeDeclaration: false } });
        expect(found.map(({ uri }) => URI.parse(uri).scheme)).toEqual(scheme ? [scheme] : []);
      }
    }
  });

  test("a diagnostic's related line in an archive is a link, or else is named", () => {
    const folder = writeFiles(inValues('a: 1'));
    const service = createService({
      folders: [],
      variables: {},
      onDiagnostics() {},
      onChanged() {},
      onError() {},
    });
    onTestFinished(service.dispose);
    const at = (name) => ({ file: `${folder}/${name}`, start: 30, end: 30 });
    const diagnostic = {
      span: at('v.yaml'),
      related: [{ span: at('shop.tgz/values.yaml'), message: 'Here' }],
    };
    const related = (opensChartFiles) => {
      const convert = new Converter(
        service.snapshot(),
        Object.assign(new Uris(), { opensChartFiles }),
      );
      const [{ location, message }] = toDiagnostic(
        diagnostic,
        convert,
        richCapabilities,
      ).relatedInformation;
      return `${location.uri} ${message}`.replaceAll(folder, '');
    };
    expect(related(true)).toBe('helmfile-chart:/shop.tgz/values.yaml Here');
    expect(related(false)).toBe('file:///v.yaml /shop.tgz/values.yaml:2: Here');
  });

  test("only a chart's files are served", async () => {
    const { client, folder } = await open(inValues(''));
    const text = (name) => client.request('helmfile/chartFile', { file: `${folder}/${name}` });
    expect(await text('shop.tgz/values.yaml')).toBe(shop['values.yaml']);
    for (const name of ['helmfile.yaml', 'shop.tgz/../helmfile.yaml', 'shop.tgz/none.yaml'])
      expect(await text(name)).toBeNull();
  });
});
