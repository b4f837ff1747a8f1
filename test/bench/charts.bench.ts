import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { stringify } from 'yaml';
import { builtServer } from '../rig/build';
import { writeFiles } from '../rig/files';
import { helm, helmfile, helmfileLs } from '../rig/helmfile';
import { median, timed, versus, type Row } from './measure';
import { startTypist } from './typist';

const kubeVersion = '1.34.3';

const values = `commonLabels:
  team: t000
alertmanager:
  alertmanagerSpec:
    replicas: 2
prometheus:
  prometheusSpec:
    retention: 1000h
    scrapeInterval: 30s
grafana:
  persistence:
    enabled: true
`;

export async function run(): Promise<Row[]> {
  const folder = process.env.HELMFILE_CHARTS;
  assert(folder, 'Set HELMFILE_CHARTS to the folder of the public charts.');
  return [
    ...(await editing(resolve(folder, 'kube-prometheus-stack.tgz'))),
    await templating(folder),
  ];
}

async function editing(chart: string): Promise<Row[]> {
  const release = { name: 'app', namespace: 'ns', chart, values: ['values.yaml'], kubeVersion };
  const folder = writeFiles({
    'helmfile.yaml': stringify({ releases: [release] }),
    'values.yaml': values,
  });
  const args = ['template', 'app', chart, '-n', 'ns', '-f', 'values.yaml'];
  const timeOfHelm = () =>
    timed(async () => {
      const { exitCode } = await helm([...args, `--kube-version=${kubeVersion}`], { cwd: folder });
      assert.equal(exitCode, 0);
    });
  const compare = async (work: string, number: string) => {
    const server = { command: [await builtServer()], folder };
    const typist = await startTypist(server, 'values.yaml', 'prometheusSpec', {
      key: 'scrapeInterval',
      number,
    });
    // The first keystroke waits for the chart to be loaded and read.
    await typist.keystroke();
    await typist.keystroke();
    const [ours, theirs]: [number[], number[]] = [[], []];
    // They take turns, so that a slow spell of the machine meets both.
    for (let round = 0; round < 15; round++) {
      await setTimeout(100);
      ours.push(await timed(() => typist.keystroke()));
      await setTimeout(100);
      // Taking the typo out removes its diagnostic before the chart is checked, which proves nothing.
      await typist.keystroke();
      await setTimeout(200);
      theirs.push(await timeOfHelm());
    }
    await typist.stop();
    return versus(work, median(ours), ['`helm template`', median(theirs)], 3);
  };
  return [
    await compare("An edit of kube-prometheus-stack's values to fresh diagnostics", 'retention'),
    await compare('The same, for a label that every object gets', 'team'),
  ];
}

async function templating(folder: string): Promise<Row> {
  const cases = JSON.parse(readFileSync(join(folder, 'cases.json'), 'utf8')) as {
    chart: string;
    values?: string;
    exit: number;
  }[];
  const archives = readdirSync(folder).filter((name) => name.endsWith('.tgz'));
  const releases = archives.map((name, index) => {
    const own = cases.find(({ chart, exit }) => chart === name && exit === 0)?.values;
    const files = own ? [resolve(folder, own)] : [];
    return {
      name: `app-${index}`,
      namespace: 'ns',
      chart: resolve(folder, name),
      values: files,
      kubeVersion,
    };
  });
  const cwd = writeFiles({ 'helmfile.yaml': stringify({ releases }) });
  const counts = new Set<number>();
  const timeOf = (program: typeof helmfile) =>
    timed(async () => {
      const { exitCode, stdout, stderr } = await program(['template'], { cwd });
      assert.equal(exitCode, 0, stderr);
      counts.add(stdout.match(/^# Source: /gm)?.length ?? 0);
    });
  await Promise.all([helmfile(['--version']), helmfileLs(['--version'])]);
  // They take turns, so that a slow spell of the machine meets both.
  const [ours, theirs]: [number[], number[]] = [[], []];
  for (let round = 0; round < 15; round++) {
    ours.push(await timeOf(helmfileLs));
    theirs.push(await timeOf(helmfile));
  }
  assert.equal(counts.size, 1, 'The two programs print different numbers of objects.');
  return versus(
    `\`helmfile-ls template\` of ${archives.length} public charts`,
    median(ours),
    ['`helmfile template`', median(theirs)],
    1.5,
  );
}
