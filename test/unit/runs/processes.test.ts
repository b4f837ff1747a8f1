import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { hasSignals, membersOf, signal } from '../../../client/src/programs/process-group';
import { runReadOnly } from '../../../client/src/programs/read-only';
import { Supervised } from '../../../client/src/run/execution/supervised';
import { root, tempFolder } from '../../rig/files';
import { waitFor } from '../../rig/processes';

const node = (script: string, env = {}) => ({
  file: process.execPath,
  args: ['-e', script],
  cwd: tempFolder(),
  env: { SystemRoot: process.env.SystemRoot ?? '', ...env },
});
const forever = 'setInterval(() => {}, 1000)';

const pidIn = (file: string) => existsSync(file) && Number(readFileSync(file, 'utf8'));

function keep(command: ReturnType<typeof node>) {
  const seen = { text: '' };
  const kept = new Supervised(command, (_, text) => (seen.text += text));
  return { kept, seen, printed: (text: string) => waitFor(text, () => seen.text.includes(text)) };
}

test('a command that completes gives its output, with only stderr masked', async () => {
  const script =
    'console.log(process.env.MY_TOKEN); console.error(process.env.MY_TOKEN); process.exit(3)';
  expect(await runReadOnly(node(script, { MY_TOKEN: 'open-sesame' }))).toEqual({
    ...{ exitCode: 3, missing: false },
    ...{ stdout: 'open-sesame\n', stderr: '***\n' },
  });
});

test('a command that never ends meets its bound', async () => {
  expect((await runReadOnly(node(forever), { seconds: 0.2 })).stderr).toMatch(
    /no answer in 0.2 seconds/,
  );
});

test('a missing program is named', async () => {
  const command = { ...node(''), file: 'no-such-helmfile' };
  expect(await runReadOnly(command)).toMatchObject({ missing: true, exitCode: undefined });
  expect((await keep(command).kept.exit).code).not.toBe(0);
});

test('all output is relayed before the end is reported', async () => {
  const { kept, seen } = keep(node(`process.stdout.write('é'.repeat(1e6)); process.exitCode = 2`));
  expect(await kept.exit).toEqual({ code: 2, survivors: [] });
  expect(seen.text === 'é'.repeat(1e6)).toBe(true);
});

test.runIf(hasSignals)(
  'a helm that outlives a crashed helmfile is waited for, and can be killed',
  async () => {
    const helm = `process.title = 'helm'; process.on('SIGINT', () => console.log('ignored')); console.log('ready'); ${forever}`;
    const start = `child_process.spawn(process.execPath, ['-e', ${JSON.stringify(helm)}], { stdio: 'inherit' })`;
    const { kept, printed } = keep(node(`process.on('SIGINT', () => process.exit(2)); ${start}`));
    let ended = false;
    void kept.exit.then(() => (ended = true));
    await printed('ready');
    kept.interrupt();
    await printed('ignored');
    await waitFor('the leader to end', async () => (await membersOf(kept.group!)).length === 1);
    expect(ended).toBe(false);
    kept.kill();
    expect(await kept.exit).toEqual({ code: 2, survivors: [] });
  },
);

test.runIf(hasSignals)(
  'what a hook leaves in the background is named, and holds nothing up',
  async () => {
    const start = `child_process.spawn(process.execPath, ['-e', '${forever}'], { stdio: 'inherit' }).unref()`;
    const { kept } = keep(node(start));
    const exit = await kept.exit;
    process.kill(-kept.group!, 'SIGKILL');
    expect(exit).toEqual({ code: 0, survivors: [expect.stringMatching(/\(\d+\)$/)] });
  },
);

test.runIf(hasSignals)('a daemon that holds the output does not outlast the bound', async () => {
  const pidFile = join(tempFolder(), 'pid');
  const daemon = `child_process.spawn(process.execPath, ['-e', '${forever}'], { stdio: 'inherit', detached: true })`;
  const abort = new AbortController();
  const script = `fs.writeFileSync(process.env.PID_FILE, String(${daemon}.pid))`;
  const completion = runReadOnly(node(script, { PID_FILE: pidFile }), { signal: abort.signal });
  const pid = await waitFor('the daemon', () => pidIn(pidFile));
  onTestFinished(() => void process.kill(pid, 'SIGKILL'));
  abort.abort();
  expect((await completion).stderr).toMatch(/was cancelled/);
});

test('a command that cannot be started spoils no other, and its arguments are not repeated', async () => {
  const other = keep(node(`console.log('ready'); ${forever}`));
  await other.printed('ready');
  const bad = node('open-sesame\0');
  const problem = expect.stringMatching(/^(?!.*sesame).*null character/);
  expect(await keep(bad).kept.exit).toEqual({ problem, survivors: [] });
  expect((await runReadOnly(bad)).stderr).toEqual(problem);
  expect(await runReadOnly({ ...node(''), cwd: join(tempFolder(), 'gone') })).toMatchObject({
    missing: false,
    stderr: expect.stringMatching(/no longer exists/),
  });
  other.kept.kill();
  expect((await other.kept.exit).code).not.toBe(0);
});

test.runIf(hasSignals)('a command that changes nothing ends with the editor', async () => {
  const pidFile = join(tempFolder(), 'pid');
  const command = node(`fs.writeFileSync(process.env.PID_FILE, String(process.pid)); ${forever}`, {
    PID_FILE: pidFile,
  });
  const script = `
      const { runReadOnly } = require('./client/src/programs/read-only.ts');
      runReadOnly(${JSON.stringify(command)});
      process.stdin.once('data', () => process.exit());`;
  const editor = execa(process.execPath, ['--import', 'tsx', '-e', script], { cwd: root });
  const pid = await waitFor('the command', () => pidIn(pidFile));
  onTestFinished(() => void signal(pid, 'SIGKILL'));
  editor.stdin.write('close');
  await editor;
  await waitFor('its end', async () => (await membersOf(pid)).length === 0);
});
