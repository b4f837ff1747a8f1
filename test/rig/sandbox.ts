// The arguments of `bwrap` under which helmfile may load a workspace of the corpus.
import { existsSync } from 'node:fs';
import { posix } from 'node:path';

/** These are strangers' files, and helmfile runs what they say: it gets no network and no other program. */
export function sandboxOf(
  { cwd, env }: { cwd: string; env?: Record<string, string> },
  folder: string,
  programs: Record<string, string>,
): string[] {
  const loaders = ['/lib64/ld-linux-x86-64.so.2', '/lib/ld-linux-aarch64.so.1'].filter(existsSync);
  return [
    ...['--unshare-all', '--die-with-parent', '--dev', '/dev', '--tmpfs', '/tmp', '--clearenv'],
    ...Object.entries({ PATH: '/bin', HOME: '/tmp', ...env }).flatMap((pair) => [
      '--setenv',
      ...pair,
    ]),
    ...Object.entries(programs).flatMap(([name, path]) => ['--ro-bind', path, `/bin/${name}`]),
    ...loaders.flatMap((loader) => ['--ro-bind', loader, loader]),
    ...['--ro-bind', folder, '/w', '--chdir', posix.join('/w', cwd)],
  ];
}
