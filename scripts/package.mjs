// Writes the .vsix, by default in the project's root. `node scripts/package.mjs [PATH]`
import { createVSIX } from '@vscode/vsce';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const { name, version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const packagePath = resolve(process.argv[2] ?? join(root, `${name}-${version}.vsix`));

// vsce walks every file before it reads .vscodeignore, and the test tools hold tens of thousands.
// So it is given a copy of the top-level names that .vscodeignore lets in.
const admitted = readFileSync(join(root, '.vscodeignore'), 'utf8').match(/(?<=^!)[^/\n]+/gm);
const cwd = mkdtempSync(join(tmpdir(), 'vsix-'));
try {
  for (const path of new Set(['.vscodeignore', ...admitted])) {
    if (existsSync(join(root, path)))
      cpSync(join(root, path), join(cwd, path), { recursive: true });
  }
  await createVSIX({
    cwd,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
