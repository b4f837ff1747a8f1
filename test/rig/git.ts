// Makes git repositories for tests, with none of the user's configuration.
import { execFileSync } from 'node:child_process';
import { writeFiles } from './files';
import { homeEnv } from './helmfile';

const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];

export function git(cwd: string, ...args: string[]): string {
  const env = { ...homeEnv(), GIT_CONFIG_NOSYSTEM: '1' };
  return execFileSync('git', [...identity, ...args], { cwd, env, stdio: 'pipe' })
    .toString()
    .trim();
}

export function commitAll(cwd: string): void {
  git(cwd, 'add', '--all');
  git(cwd, 'commit', '--quiet', '--allow-empty', '--message', 'Change');
}

/** Its branch `main` has one commit, of these files. */
export function repositoryOf(files: Record<string, string | Uint8Array>): string {
  const folder = writeFiles(files);
  git(folder, 'init', '--quiet', '--initial-branch', 'main');
  commitAll(folder);
  return folder;
}
