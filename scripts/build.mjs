// Bundles into dist/. `node scripts/build.mjs [server|client] [--debug]`; both sides by default.
import { build } from 'esbuild';
import { mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { notices } from './notices.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const debug = process.argv.includes('--debug');
const sides = process.argv.slice(2).filter((argument) => !argument.startsWith('--'));
const wanted = (side) => sides.length === 0 || sides.includes(side);

/** `NAME.entry.ts` and `NAME.webview.ts` under client/src each become `dist/NAME.js`. */
function clientEntries(suffix) {
  return Object.fromEntries(
    readdirSync(join(root, 'client/src'), { recursive: true })
      .filter((path) => path.endsWith(suffix))
      .map((path) => [basename(path, suffix), join('client/src', path)]),
  );
}

/** These libraries each become `dist/NAME.js`, so that no start has to parse them. */
const libraries = { execa: 'execa', 'language-client': 'vscode-languageclient/node' };
const { execa, ...clientLibraries } = libraries;

/** Points an `import()` of such a library, of `NAME.entry` or of the extension at its own bundle. */
const separateBundles = {
  name: 'separate-bundles',
  setup: ({ onResolve }) =>
    onResolve({ filter: /./ }, ({ kind, path }) => {
      const name =
        path.endsWith('.entry') || path === './extension'
          ? basename(path, '.entry')
          : Object.keys(libraries).find((key) => libraries[key] === path);
      return kind === 'dynamic-import' && name ? { path: `./${name}.js`, external: true } : null;
    }),
};

async function bundle(entryPoints, options) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints,
    outdir: 'dist',
    bundle: true,
    minify: !debug,
    sourcemap: debug,
    legalComments: 'none',
    metafile: true,
    write: false,
    ...options,
  });
  // Renamed into place, so that a running test or editor never reads half a bundle.
  for (const { path, contents } of outputFiles) {
    writeFileSync(`${path}.${process.pid}`, contents, { mode: 0o755 });
    renameSync(`${path}.${process.pid}`, path);
  }
  return Object.keys(metafile.inputs);
}

const node = {
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  external: ['vscode'],
  supported: { 'dynamic-import': false },
};
mkdirSync(join(root, 'dist'), { recursive: true });
// `helmfile-ls fetch` and `changes` load this library too.
const builds = [bundle({ execa }, node)];
if (wanted('server')) {
  const banner = { js: '#!/usr/bin/env node' };
  const options = { ...node, banner, plugins: [separateBundles] };
  builds.push(bundle({ 'helmfile-ls': 'server/src/cli/main.ts' }, options));
}
if (wanted('client')) {
  builds.push(
    bundle(
      { starter: 'client/src/starter.ts', extension: 'client/src/extension.ts' },
      { ...node, plugins: [separateBundles] },
    ),
    // These need no other bundle: the keeper may outlive the installed files of its extension.
    bundle({ ...clientEntries('.entry.ts'), ...clientLibraries }, node),
    bundle(clientEntries('.webview.ts'), { platform: 'browser', target: 'es2022' }),
  );
}
const inputs = (await Promise.all(builds)).flat();
if (sides.length === 0)
  writeFileSync(join(root, 'dist/THIRD-PARTY-NOTICES.txt'), notices(root, inputs));
