// Installs the npm dependencies when they are missing or older than the lock file, so that each
// README command works on a fresh clone. It can use nothing but Node itself.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = new URL('..', import.meta.url);
const modified = (path) => statSync(new URL(path, root), { throwIfNoEntry: false })?.mtimeMs ?? 0;

// `npm install` writes the lock file a little after it has marked node_modules.
const slack = 10_000;

if (modified('node_modules/.package-lock.json') + slack <= modified('package-lock.json')) {
  // npm is a batch file on Windows, which only a shell can start. Under `npm install --global` or
  // `--prefix` of a git URL, npm would inherit that place and install the build tools there.
  const { status } = spawnSync(
    'npm ci --include=dev --ignore-scripts --global=false --prefix=. --no-audit --no-fund',
    {
      cwd: fileURLToPath(root),
      stdio: ['ignore', process.stderr, process.stderr],
      shell: true,
    },
  );
  process.exit(status ?? 1);
}
