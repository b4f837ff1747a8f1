// The server on a workspace whose entries share their files, without a chart at hand and with one.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { startClient } from '../unit/lsp/client';
import { median, megabytes, milliseconds, timed, type Row } from './measure';
import { memoryOf, memoryProbe } from './memory';
import {
  entryFile,
  environmentFile,
  sharedWorkspace,
  valuesTemplate,
  type Shape,
} from './shared-workspace';
import { range } from './workspaces';

const megabyte = 2 ** 20;

export async function run(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const chart of [false, true])
    for (const measure of [password, templateEdit, environmentEdit, start, deployments]) {
      const measured = await measure(chart);
      rows.push(
        ...measured.map((row) => (chart ? { ...row, work: `${row.work}, with charts` } : row)),
      );
    }
  return [...rows, ...(await chartThatReadsAll())];
}

/** Every release then costs a render of all its values, which no other can share. */
async function chartThatReadsAll(): Promise<Row[]> {
  const server = await open({
    entries: 20,
    environments: 5,
    lines: 5000,
    chart: true,
    readsAll: true,
  });
  const time = await timed(server.settled);
  const { peak } = await memoryOf(server.pid);
  await server.stop();
  const work = 'N=20, E=5, L=5,000, with a chart that prints every value';
  return [
    { work: `${work}: a whole check`, ours: milliseconds(time) },
    { work: `${work}: peak memory`, ours: megabytes(peak) },
  ];
}

async function password(chart: boolean): Promise<Row[]> {
  const measure = async (password: boolean) => {
    const server = await open({ entries: 20, environments: 20, lines: 5000, password, chart });
    const time = await timed(server.settled);
    const { peak } = await memoryOf(server.pid);
    await server.stop();
    return { time, peak };
  };
  const [without, { time, peak }] = [await measure(false), await measure(true)];
  const work = 'N=20, E=20, L=5,000 with a password';
  return [
    {
      ...under(`${work}: peak memory`, peak, 250 * megabyte, megabytes),
      peer: `without: ${megabytes(without.peak)}`,
    },
    {
      work: `${work}: a whole check`,
      ours: milliseconds(time),
      peer: `without: ${milliseconds(without.time)}`,
      result: `${(time / without.time).toFixed(2)}× as much`,
      // Two runs of the same work differ by about this much.
      target: 'at most 1.2×',
      met: time <= 1.2 * without.time,
    },
  ];
}

async function templateEdit(chart: boolean): Promise<Row[]> {
  const server = await open({ entries: 20, environments: 5, lines: 5000, chart });
  await server.open(valuesTemplate);
  await server.settled();
  const [own, settled, waits, rendered]: number[][] = [[], [], [], []];
  const at = server.document(valuesTemplate).getText().indexOf('part250:');
  let typed = '';
  for (const round of range(7)) {
    // A repeated key is a fault of every render, and is only a warning, so the charts are checked too.
    const [before, key] = [typed, `typo${round}`];
    typed = `${key}: 1\n${key}: 2\n`;
    const shown = (wanted: string) =>
      server.diagnostics(valuesTemplate, (all) =>
        all.some(({ code, message }) => code === wanted && message.includes(key)),
      );
    const began = performance.now();
    await server.edit(valuesTemplate, at, at + before.length, typed);
    const end = chart ? shown('unused-value') : server.settled();
    const wait = server.longestWaitUntil(end);
    await shown('duplicate-key');
    own.push(performance.now() - began);
    waits.push(await wait);
    settled.push(performance.now() - began);
    if (!chart || round < 6) continue;
    waits.push(await server.longestWaitUntil(server.settled()));
    rendered.push(performance.now() - began);
  }
  const hints = chart ? [] : await hintRows(server);
  await server.stop();
  const work = 'N=20, E=5, L=5,000: a keystroke in the values template';
  return [
    under(`${work}, to its diagnostics`, median(own), 150),
    under(`${work}, until ${chart ? 'every key' : 'all'} is checked`, median(settled), 1000),
    ...rendered.map((time) => ({
      work: `${work}, until every release is rendered`,
      ours: milliseconds(time),
    })),
    under(`${work}: the longest wait of a request`, Math.max(median(waits), waits.at(-1)), 50),
    ...hints,
  ];
}

async function hintRows(server: Server): Promise<Row[]> {
  const edit = async (round: number) => {
    await server.edit(valuesTemplate, 0, 0, `first${round}: 1\n`);
    await server.settled();
  };
  const times: number[] = [];
  for (const round of range(7)) {
    await edit(round);
    times.push(await timed(() => inlayHints(server)));
  }
  await edit(7);
  const { heap } = await memoryOf(server.pid);
  await inlayHints(server);
  const kept = (await memoryOf(server.pid)).heap - heap;
  return [
    under('Inlay hints on that template', median(times), 100),
    under('Memory that they keep', Math.max(kept, 0), megabyte, megabytes),
  ];
}

async function inlayHints(server: Server): Promise<void> {
  const hints = await server.request('textDocument/inlayHint', {
    textDocument: { uri: server.uri(valuesTemplate) },
    range: { start: { line: 0, character: 0 }, end: { line: 6000, character: 0 } },
  });
  assert.equal(hints.length, 500);
}

async function environmentEdit(chart: boolean): Promise<Row[]> {
  const server = await open({ entries: 200, environments: 5, lines: 50, chart });
  await server.open(environmentFile);
  await server.open(entryFile(100));
  await server.settled();
  const [waits, hovers]: number[][] = [[], []];
  const at = server.document(environmentFile).getText().indexOf('example');
  const action = server.document(entryFile(100)).getText().indexOf('.Name');
  for (const round of range(5)) {
    await server.edit(environmentFile, at, at, `x${round}`);
    const wait = server.longestWaitUntil(server.settled());
    await setTimeout(20);
    hovers.push(
      await timed(async () =>
        assert.match(JSON.stringify(await server.at('hover', entryFile(100), action + 1)), /env-0/),
      ),
    );
    waits.push(await wait);
  }
  await server.stop();
  const work = 'N=200, E=5, L=50: a keystroke in the environment file';
  return [
    under(`${work}: the longest wait of a request`, median(waits), 50),
    under(`${work}: a hover meanwhile`, median(hovers), 50),
  ];
}

async function start(chart: boolean): Promise<Row[]> {
  const server = await open({ entries: 200, environments: 50, lines: 50, chart });
  await fetchTree(server, 200);
  const time = performance.now() - server.began;
  const wait = await server.longestWaitUntil(server.settled());
  const whole = performance.now() - server.began;
  const { peak } = await memoryOf(server.pid);
  await server.stop();
  const work = 'N=200, E=50, L=50';
  return [
    under(`${work}: from the start to the tree`, time, 3000),
    { work: `${work}: until all is checked`, ours: milliseconds(whole) },
    under(`${work}: the longest wait of a request meanwhile`, wait, 50),
    under(`${work}: peak memory`, peak, 500 * megabyte, megabytes),
  ];
}

async function deployments(chart: boolean): Promise<Row[]> {
  const measure = async (entries: number) => {
    const server = await open({ entries, environments: 1, lines: 50, chart });
    await fetchTree(server, entries);
    await server.settled();
    const times: number[] = [];
    while (times.length < 5) times.push(await timed(() => fetchTree(server, entries)));
    await server.stop();
    return median(times);
  };
  const [few, many] = [await measure(50), await measure(400)];
  return [
    {
      work: "Fetching every entry's deployment, at N=400",
      ours: milliseconds(many),
      peer: `at N=50: ${milliseconds(few)}`,
      result: `${(many / few).toFixed(1)}× as much`,
      target: 'at most 10×',
      met: many <= 10 * few,
    },
  ];
}

/** What the extension asks for before it draws the tree. */
async function fetchTree(server: Server, count: number): Promise<void> {
  const entries = await server.request('helmfile/entries');
  const deployments = await Promise.all(
    entries.map(({ file, environment }) =>
      server.request('helmfile/deployment', { entry: file, environment }),
    ),
  );
  assert.equal(deployments.flatMap(({ releases }) => releases).length, 5 * count);
}

type Server = Awaited<ReturnType<typeof open>>;

async function open(shape: Shape) {
  const folder = sharedWorkspace(shape);
  const began = performance.now();
  const env = {
    HELM_CACHE_HOME: join(folder, 'no-cache'),
    HELM_CONFIG_HOME: join(folder, 'no-config'),
  };
  const client = await startClient(folder, {
    nodeArguments: memoryProbe,
    env,
  });
  return {
    ...client,
    began,
    settled: () => client.request('helmfile/settled'),
    /** Sends a request that takes no work every few milliseconds, and gives the slowest answer. */
    async longestWaitUntil(end: Promise<unknown>): Promise<number> {
      let [longest, isOver] = [0, false];
      void end.finally(() => (isOver = true));
      while (!isOver) {
        longest = Math.max(
          longest,
          await timed(() => client.request('helmfile/chartFile', { file: folder })),
        );
        await setTimeout(3);
      }
      return longest;
    },
    async stop() {
      assert.deepEqual(client.errors(), []);
      await client.stop();
    },
  };
}

function under(work: string, figure: number, limit: number, unit = milliseconds): Row {
  return { work, ours: unit(figure), target: `under ${unit(limit)}`, met: figure < limit };
}
