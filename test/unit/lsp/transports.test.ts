import { fork } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import {
  createMessageConnection,
  IPCMessageReader,
  IPCMessageWriter,
} from 'vscode-languageserver/node';
import { builtServer } from '../../rig/build';
import { helmfileLs } from '../../rig/helmfile';

async function forkServer() {
  const args = ['--node-ipc', `--clientProcessId=${process.pid}`];
  const server = fork(await builtServer(), args, {
    execArgv: [],
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  const exited = once(server, 'exit');
  const connection = createMessageConnection(
    new IPCMessageReader(server),
    new IPCMessageWriter(server),
  );
  onTestFinished(() => void server.kill());
  connection.listen();
  const params = { processId: process.pid, rootUri: null, capabilities: {} };
  const answer = await connection.sendRequest('initialize', params);
  expect(answer).toMatchObject({ capabilities: { hoverProvider: true } });
  return { server, connection, exited };
}

test('--node-ipc answers, and shuts down as the protocol asks', async () => {
  const { connection, exited } = await forkServer();
  await connection.sendRequest('shutdown');
  await connection.sendNotification('exit');
  expect(await exited).toEqual([0, null]);
});

test('--node-ipc ends when its parent closes the channel', async () => {
  const { server, exited } = await forkServer();
  server.disconnect();
  expect(await exited).toEqual([1, null]);
});

test.each([
  [['--node-ipc'], 'Use --stdio'],
  [['--node-ipc', '--stdio'], 'cannot be used with'],
  [['--socket=1'], 'unknown option'],
  [['--pipe=name'], 'unknown option'],
  [[`--clientProcessId=${process.pid}`], '--stdio'],
])('%j is refused, and does not wait in silence', async (args, message) => {
  const { exitCode, stderr } = await helmfileLs(args);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
});
