// Installs the npm dependencies when they are missing or older than the lock file, so that each
// README command works on a fresh clone. It can use nothing but Node itself.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = new URL('..', import.meta.url);
const modified = (path) => statSync(new URL(path, root), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified('node_modules/.package-lock.json') <= modified('package-lock.json') - 60_000) {
  // npm is a batch file on Windows, which only a shell can start.
  const { status } = spawnSync('npm ci --include=dev --no-audit --no-fund', {
    cwd: fileURLToPath(root),
    stdio: 'inherit',
    shell: true,
  });
  process.exit(status ?? 1);
}
