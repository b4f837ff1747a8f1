// Windows' rules for starting a program, applied on any platform.
import { chmodSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { refuseUnfitCommands } from '../../../client/src/plan/step-commands';
import { withFittingApis } from '../../../client/src/preview/api-list';
import { capabilityFlags } from '../../../client/src/preview/render';
import { runReadOnly } from '../../../client/src/programs/read-only';
import { faultIn, roomIn } from '../../../client/src/programs/start-faults';
import { Supervised } from '../../../client/src/run/execution/supervised';
import { findProgram } from '../../../client/src/util/find-program';
import { tempFolder, writeFiles } from '../../rig/files';
import { planOf } from './world';

function folderWith(...programs: string[]) {
  const folder = writeFiles(Object.fromEntries(programs.map((name) => [name, ''])));
  for (const name of programs) chmodSync(join(folder, name), 0o755);
  return folder;
}

const bin = folderWith('shim.cmd', 'both.cmd', 'both.exe', 'real.exe');
const env = { Path: `${tempFolder()};"${bin}"`, PATHEXT: '.COM;.EXE;.BAT;.CMD' };
const command = (file: string, ...args: string[]) => ({ file, args, cwd: tempFolder(), env });

test('a program is found by its ending, in the working folder first', () => {
  const find = (one) => findProgram(one, 'win32');
  expect(find(command('shim'))).toBe(join(bin, 'shim.cmd'));
  expect(find(command('both'))).toBe(join(bin, 'both.exe'));
  expect(find(command('both.cmd'))).toBe(join(bin, 'both.cmd'));
  expect(find(command(join(bin, 'real')))).toBe(join(bin, 'real.exe'));
  const cwd = folderWith('real.bat');
  expect(find({ ...command('real'), cwd })).toBe(join(cwd, 'real.bat'));
  expect(find(command('./real'))).toBeUndefined();
});

test('a missing program is told before cmd.exe could exit with 1 for it', async () => {
  // Only the lookup can fail here: by this machine's own rules, the program is there.
  const absent = { ...command('sh'), env: { PATH: `/bin:/usr/bin` } };
  const reason = expect.stringContaining('"sh" was not found');
  expect(await runReadOnly(absent, { platform: 'win32' })).toMatchObject({
    missing: true,
    stderr: reason,
  });
  expect(await new Supervised(absent, () => {}, 'win32').exit).toEqual({
    problem: reason,
    survivors: [],
  });
});

test.each([
  ['shim', 7000, undefined],
  ['shim', 8191, /shim\.cmd is too long.* 8,191 characters.*\.exe itself/],
  ['real', 8191, undefined],
  ['real', 32_767, /real\.exe is too long.* 32,767 characters/],
])('%s with an argument of %i characters', (file, length, problem) => {
  const long = command(file, 'x'.repeat(length));
  expect(faultIn(long, 'win32')?.reason).toEqual(problem && expect.stringMatching(problem));
  expect(faultIn(long, 'linux')).toBeUndefined();
});

test('a line break cannot pass a shim, and the message does not repeat the argument', () => {
  const { reason } = faultIn(command('shim', 'secret\ntext'), 'win32')!;
  expect([/line break/.test(reason), reason.includes('secret')]).toEqual([true, false]);
  expect(faultIn(command('real', 'secret\ntext'), 'win32')).toBeUndefined();
});

test('an argument is counted as long as execa writes it for a shim', () => {
  const { batchArgument } = createRequire(import.meta.url)('cross-spawn/lib/util/escape');
  const bare = command('shim');
  const text = fc.string({ unit: fc.constantFrom(...'a %"\\^&,') });
  fc.assert(
    fc.property(text, (word) => {
      const taken = roomIn(bare, 'win32') - roomIn({ ...bare, args: [word] }, 'win32');
      expect(taken).toBe(` ${batchArgument(word)}`.length);
    }),
    { seed: 1 },
  );
});

test('a plan with more selectors than a shim takes is refused, and the whole file is not', () => {
  const releases = Array.from({ length: 250 }, (_, index) => ({ name: `release-${index}` }));
  const names = releases.map(({ name }) => name);
  const check = (helmfile: string, chosen: string[]) => () =>
    refuseUnfitCommands(
      { plan: planOf('sync', { releases }, chosen), programs: { helmfile, env } },
      'win32',
    );
  expect(check('shim', names.slice(1))).toThrow(/^Nothing was started.*fewer releases/);
  expect(check('shim', names)).not.toThrow();
  expect(check('real', names.slice(1))).not.toThrow();
});

test.each([
  ['shim', 'real', 'win32', 7000, 8191],
  ['real', 'shim', 'win32', 5000, 7000],
  ['real', 'real', 'win32', 28_000, 32_767],
  ['real', 'real', 'linux', 110_000, 131_072],
] as const)(
  "a cluster's APIs are cut to fit %s and %s on %s",
  (helmfile, helm, platform, least, most) => {
    const apiVersions = Array.from({ length: 6000 }, (_, index) => `example.com/v1/Kind${index}`);
    const flags = capabilityFlags({
      capabilities: { kubeVersion: '1.34.0', apiVersions },
      upgrade: true,
    });
    const fitted = withFittingApis(command(helmfile, 'template', ...flags), helm, platform);
    const [start, list] = fitted.command.args.at(-1)!.split('--api-versions=');
    const kept = list.split(',');
    expect([start, kept]).toEqual(['--args=--is-upgrade ', apiVersions.slice(0, kept.length)]);
    expect(list.length).toBeGreaterThan(least);
    expect(list.length).toBeLessThan(most);
    expect(faultIn(fitted.command, platform)).toBeUndefined();
    expect(fitted.notes).toEqual([expect.stringContaining(`${kept.length} of the cluster's 6000`)]);
    expect(withFittingApis(fitted.command, helm, platform).notes).toEqual([]);
  },
);
