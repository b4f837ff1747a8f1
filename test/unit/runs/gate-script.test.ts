// The gate's script and the run's side of it, with small scripts in Helm's place.
import { execa } from 'execa';
import { chmodSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { GateCall, GateQuestion } from '../../../client/src/run/gate/gate-call';
import { installGate } from '../../../client/src/run/gate/listener';
import { throughGate } from '../../../client/src/run/gate/script';
import { deferred } from '../../../client/src/util/concurrency';
import { tempFolder, writeFiles } from '../../rig/files';
import { onPath } from '../../rig/tools';

const odd = [
  '',
  ' two  spaces ',
  'a\nb\n\n',
  'go',
  '\ngo\n',
  '=+',
  '$(touch made) `touch made`; * \\ \\n %s "\'',
  'шесть ☃',
  'x'.repeat(100_000),
];

const shells = ['sh', 'bash'].filter((shell) => onPath(shell).length > 0);

describe.skipIf(process.platform === 'win32').each(shells)('in %s', (shell) => {
  async function ask(args: string[], program = '', variables = {}) {
    const folder = writeFiles({ helm: `#!/bin/sh\n${program}\n` });
    const helm = join(folder, 'helm');
    chmodSync(helm, 0o755);
    const heard = deferred<{ call: GateCall; question: GateQuestion }>();
    const pipes = tempFolder();
    const gate = installGate({ pipes, script: tempFolder() }, (call, question) =>
      heard.resolve({ call, question }),
    );
    const { env } = throughGate({ file: '', args: [], cwd: folder, env: {} }, gate, helm, 'me');
    const ended = execa(shell, [gate.script, ...args], {
      cwd: folder,
      env: { ...env, ...variables },
      reject: false,
      detached: true,
    });
    return { folder, pipes, helm, heard: heard.promise, ended };
  }

  test('arguments stay text in both directions, and output comes whole to the run alone', async () => {
    const program = `printf '%s\\000' "$@"; echo trouble >&2; exit 3`;
    const { folder, pipes, helm, heard, ended } = await ask(['upgrade', ...odd], program);
    const { call, question } = await heard;
    expect(question).toEqual({ caller: 'me', cwd: folder, args: ['upgrade', ...odd] });
    expect(await call.run('go', helm, odd)).toEqual({
      code: 3,
      stdout: odd.map((word) => `${word}\0`).join(''),
      stderr: 'trouble\n',
    });
    call.close();
    expect(await ended).toMatchObject({ exitCode: 3, stdout: '', stderr: '' });
    expect([readdirSync(folder), readdirSync(pipes)]).toEqual([['helm'], ['calls']]);
  });

  test('what is overheard reaches helmfile too, and what passes reaches only helmfile', async () => {
    const overheard = await ask(['secrets'], 'echo "key: $1"');
    const { call } = await overheard.heard;
    expect((await call.run('overhear', overheard.helm, ['x'])).stdout).toBe('key: x\n');
    call.close();
    expect(await overheard.ended).toMatchObject({ exitCode: 0, stdout: 'key: x' });

    const passed = await ask(['plugin'], 'echo "$1"; exit 2');
    (await passed.heard).call.pass(passed.helm, ['list']);
    expect(await passed.ended).toMatchObject({ exitCode: 2, stdout: 'list' });
  });

  test('Helm does not start when it is refused, gets no answer, or has no run to ask', async () => {
    const refused = await ask(['upgrade'], 'touch ran');
    (await refused.heard).call.refuse('not\nplanned');
    const unanswered = await ask(['upgrade'], 'touch ran');
    (await unanswered.heard).call.close();
    const abandoned = join(tempFolder(), 'calls');
    await execa('mkfifo', [abandoned]);
    const alone = [abandoned, `${abandoned}-gone`].map((path) =>
      ask(['upgrade'], 'touch ran', { HELMFILE_WORKSPACE_CALLS: path }),
    );
    for (const one of [refused, unanswered, ...(await Promise.all(alone))]) {
      const reason = one === refused ? 'not\nplanned' : 'its run could not be asked';
      const stderr = `Helm was not started: ${reason}`;
      expect(await one.ended).toMatchObject({ exitCode: 1, stderr });
      expect(readdirSync(one.folder)).toEqual(['helm']);
    }
  });

  test.each([
    ['kill -INT 0; sleep 60', 'Helm was ended by SIGINT.'],
    ['kill -KILL 0', 'Helm was killed, or could not be followed to its end.'],
  ])('after `%s` the run is told: %s', async (program, problem) => {
    const { helm, heard, ended } = await ask(['upgrade'], program);
    const { call } = await heard;
    expect(await call.run('go', helm, [])).toMatchObject({ problem });
    call.close();
    expect((await ended).failed).toBe(true);
  });

  test('a Helm that is missing is named, and no command of the shell stands in for it', async () => {
    const { folder, heard, ended } = await ask(['upgrade']);
    const { call } = await heard;
    const { problem } = await call.run('go', 'eval', ['touch made']);
    expect(problem).toBe('The program "eval" could not be started (not found).');
    call.close();
    await ended;
    expect(readdirSync(folder)).toEqual(['helm']);
  });
});
