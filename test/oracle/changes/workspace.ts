// A layered workspace as a model that can be edited at random and written out as files.
import { stringify } from 'yaml';
import type { Random } from '../../fuzz/random';

export const environments = ['dev', 'prod'];
const words = ['red', 'green', 'blue'];
const chartKeys = ['word', 'size', 'unread', 'extra.on', 'extra.text'];
const stateKeys = ['colour', 'tag', 'spare'];

type Tree = Record<string, unknown>;

export class Model {
  private count = 0;
  private readonly releases: { inSub: boolean; spec: Tree; own: Tree }[] = [];
  private readonly state: Record<string, Tree> = { dev: {}, prod: {} };
  private readonly common: Tree = {
    colour: 'red',
    tag: 'red',
    spare: 'red',
    gate: { enabled: true },
  };
  private readonly shared: Tree = {};
  private readonly defaults: Tree = {};
  private readonly template: Tree = {};
  private readonly chartValues: Tree = {
    word: 'red',
    size: 'red',
    extra: { on: false, text: 'red' },
  };
  private field = 'word';
  private comments = new Set<string>();

  constructor(private readonly random: Random) {
    for (let index = 0; index < 4; index++) this.add();
    for (let index = 0; index < 10; index++) this.edit();
  }

  /** Makes one edit, and returns its name. */
  edit(): string {
    const { random, releases } = this;
    const release = random.pick(releases);
    const { spec } = release;
    const toggle = (tree: Tree, key: string, value: unknown) =>
      key in tree ? delete tree[key] : (tree[key] = value);
    const setValue = (tree: Tree) => {
      const [key, inner] = random.pick(chartKeys).split('.');
      const value = inner === 'on' ? random.chance(50) : random.pick(words);
      tree[key] = inner ? { ...(tree[key] as Tree), [inner]: value } : value;
    };
    const option = (tree: Tree) =>
      toggle(
        tree,
        ...random.pick<[string, unknown]>([
          ['wait', true],
          ['timeout', 60],
          ['atomic', true],
        ]),
      );
    const edits = {
      comment: () => this.comments.add(random.pick(Object.keys(this.files()))),
      order: () => releases.reverse(),
      'own value': () => setValue(release.own),
      'shared value': () => setValue(this.shared),
      "chart's default": () => setValue(this.chartValues),
      set: () =>
        toggle(spec, 'set', [{ name: random.pick(['word', 'unread']), value: random.pick(words) }]),
      'common state value': () => (this.common[random.pick(stateKeys)] = random.pick(words)),
      'state value': () =>
        toggle(this.state[random.pick(environments)], random.pick(stateKeys), random.pick(words)),
      gate: () => toggle(this.state[random.pick(environments)], 'gate', { enabled: false }),
      condition: () => toggle(spec, 'condition', 'gate.enabled'),
      installed: () => toggle(spec, 'installed', false),
      option: () => option(spec),
      helmDefaults: () => option(this.defaults),
      template: () => option(this.template),
      inherit: () => toggle(spec, 'inherit', [{ template: 'usual' }]),
      hook: () =>
        toggle(spec, 'hooks', [
          { events: ['presync'], command: 'echo', args: [random.pick(words)] },
        ]),
      label: () => toggle(spec, 'labels', { tier: random.pick(words) }),
      add: () => releases.length < 5 && this.add(),
      remove: () => releases.length > 3 && releases.splice(releases.indexOf(release), 1),
      rename: () => (spec.name = `app${this.count++}`),
      namespace: () => (spec.namespace = random.pick(words)),
      'other file': () => (release.inSub = !release.inSub),
      chart: () => (spec.chart = spec.chart === 'one' ? 'two' : 'one'),
      "chart's template": () => (this.field = random.pick(['word', 'size'])),
    };
    const name = random.pick(Object.keys(edits));
    edits[name]();
    return name;
  }

  files(): Record<string, string> {
    const stateFile = (inSub: boolean) => {
      const up = inSub ? '../' : './';
      const layers = Object.fromEntries(
        environments.map((name) => [name, { values: [`${up}common.yaml`, `${up}${name}.yaml`] }]),
      );
      const releases = this.releases
        .filter((release) => release.inSub === inSub)
        .map(({ spec }) => ({
          ...spec,
          chart: `${up}charts/${spec.chart}`,
          values: (spec.values as string[]).map((path) => up + path),
        }));
      const own = inSub ? {} : { helmfiles: ['sub/apps.yaml'], helmDefaults: this.defaults };
      return [{ environments: layers }, { ...own, templates: { usual: this.template }, releases }]
        .map((part) => stringify(part))
        .join('---\n');
    };
    const chart = (name: string, field: string, values: Tree) => ({
      [`charts/${name}/Chart.yaml`]: `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`,
      [`charts/${name}/values.yaml`]: stringify(values),
      [`charts/${name}/templates/all.yaml`]: [
        'kind: ConfigMap',
        'apiVersion: v1',
        'metadata: { name: {{ .Release.Name }}, namespace: {{ .Release.Namespace }} }',
        'data:',
        `  first: {{ .Values.${field} }}`,
        '  {{- if index .Values.extra "true" | or (index .Values.extra "on") }}',
        '  text: {{ .Values.extra.text }}',
        '  {{- end }}\n',
      ].join('\n'),
    });
    const files = {
      'helmfile.yaml': stateFile(false),
      'sub/apps.yaml': stateFile(true),
      'common.yaml': stringify(this.common),
      ...Object.fromEntries(
        environments.map((name) => [`${name}.yaml`, stringify(this.state[name])]),
      ),
      'shared.yaml': stringify(this.shared),
      'colour.yaml.gotmpl': 'word: {{ .Values.colour }}\n',
      'tag.yaml.gotmpl':
        '{{ if eq .Environment.Name "prod" }}\nsize: {{ .Values.tag }}\n{{ end }}\n',
      ...Object.fromEntries(
        this.releases.map(({ spec, own }) => [(spec.values as string[]).at(-1), stringify(own)]),
      ),
      ...chart('one', this.field, this.chartValues),
      ...chart('two', 'size', { size: 'red', extra: { text: 'red' } }),
    };
    for (const path of this.comments)
      if (path in files) files[path] = `# A remark.\n${files[path]}`;
    return files;
  }

  private add(): void {
    const { random } = this;
    const name = `app${this.count++}`;
    const layers = ['shared.yaml', 'colour.yaml.gotmpl', 'tag.yaml.gotmpl'].filter(() =>
      random.chance(60),
    );
    const spec = {
      name,
      namespace: random.pick(words),
      chart: random.pick(['one', 'two']),
      values: [...layers, `values/${name}.yaml`],
    };
    this.releases.push({ inSub: random.chance(40), spec, own: {} });
  }
}
