// Installs the npm dependencies when they are missing or differ from the lock file, so that each
// README command works on a fresh clone. It can use nothing but Node itself.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = new URL('..', import.meta.url);

function packagesOf(path) {
  const file = new URL(path, root);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).packages : {};
}

// npm lists what it has installed in a lock file of its own, without other platforms' packages.
const installed = packagesOf('node_modules/.package-lock.json');
const isMissing = ([path, { version, optional, devOptional }]) =>
  path !== '' && !optional && !devOptional && installed[path]?.version !== version;

if (Object.entries(packagesOf('package-lock.json')).some(isMissing)) {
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
