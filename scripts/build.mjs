// Bundles into dist/. `node scripts/build.mjs [server|client] [--debug]`; both sides by default.
import { build } from 'esbuild';
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { notices } from './notices.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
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
  for (const { path, contents } of outputFiles) write(path, contents);
  return metafile;
}

/** Renames a file into place, so that a running test or editor never reads half a bundle. */
function write(path, contents) {
  writeFileSync(`${path}.${process.pid}`, contents, { mode: 0o755 });
  renameSync(`${path}.${process.pid}`, path);
}

/**
 * The server is split at each `import()`, so that a command parses only the code that it needs. esbuild
 * can split only ES modules, so `helmfile-ls.js` is one line that starts them.
 */
async function bundleServer() {
  const metafile = await bundle(['server/src/cli/main.ts'], {
    platform: 'node',
    format: 'esm',
    target: 'node20',
    splitting: true,
    entryNames: 'server-[hash]',
    chunkNames: 'server-[hash]',
    outExtension: { '.js': '.mjs' },
    // An ES module lacks these two names, which code that was written as CommonJS uses.
    banner: {
      js:
        "import { createRequire as requireFrom } from 'node:module';" +
        "const require = requireFrom(import.meta.url), __filename = require('node:url').fileURLToPath(import.meta.url);",
    },
  });
  const outputs = Object.keys(metafile.outputs);
  const main = outputs.find((path) => metafile.outputs[path].entryPoint?.endsWith('cli/main.ts'));
  write(join(dist, 'helmfile-ls.js'), `#!/usr/bin/env node\nimport('./${basename(main)}');\n`);
  for (const name of readdirSync(dist)) {
    if (/^server-\w+\.mjs(\.map)?$/.test(name) && !outputs.includes(`dist/${name}`))
      rmSync(join(dist, name), { force: true });
  }
  return metafile;
}

const node = {
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  external: ['vscode'],
  supported: { 'dynamic-import': false },
};
mkdirSync(dist, { recursive: true });
const builds = wanted('server') ? [bundleServer()] : [];
if (wanted('client')) {
  builds.push(
    bundle(
      { starter: 'client/src/starter.ts', extension: 'client/src/extension.ts' },
      { ...node, plugins: [separateBundles] },
    ),
    // These need no other bundle: the keeper may outlive the installed files of its extension.
    bundle({ ...clientEntries('.entry.ts'), ...libraries }, node),
    bundle(clientEntries('.webview.ts'), { platform: 'browser', target: 'es2022' }),
  );
}
const inputs = (await Promise.all(builds)).flatMap((metafile) => Object.keys(metafile.inputs));
if (sides.length === 0) writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), notices(root, inputs));
