import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { stringify } from 'yaml';
import { builtServer } from '../rig/build';
import { writeFiles } from '../rig/files';
import { helm, helmfile, helmfileLs } from '../rig/helmfile';
import { median, medianTime, timed, versus, type Row } from './measure';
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
  const timeOf = async (number: string) => {
    const server = { command: [await builtServer()], folder };
    const typist = await startTypist(server, 'values.yaml', 'prometheusSpec', {
      key: 'scrapeInterval',
      number,
    });
    // The first keystroke waits for the chart to be loaded and read.
    await typist.keystroke();
    await typist.keystroke();
    const times: number[] = [];
    for (let round = 0; round < 20; round++) {
      await setTimeout(100);
      const time = await timed(() => typist.keystroke());
      // Taking the typo out removes its diagnostic before the chart is checked, which proves nothing.
      if (round % 2 === 0) times.push(time);
    }
    await typist.stop();
    return median(times);
  };
  const [few, all] = [await timeOf('retention'), await timeOf('team')];
  const theirs = await medianTime(5, async () => {
    const args = [
      'template',
      'app',
      chart,
      '-n',
      'ns',
      '-f',
      'values.yaml',
      `--kube-version=${kubeVersion}`,
    ];
    assert.equal((await helm(args, { cwd: folder })).exitCode, 0);
  });
  return [
    versus(
      "An edit of kube-prometheus-stack's values to fresh diagnostics",
      few,
      ['`helm template`', theirs],
      3,
    ),
    versus('The same, for a label that every object gets', all, ['`helm template`', theirs], 3),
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
  for (let round = 0; round < 7; round++) {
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
