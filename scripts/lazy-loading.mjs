// esbuild plugins that keep activation from loading what it does not use.
import { basename } from 'node:path';

/** `import('./NAME.entry')` loads that bundle. */
export const lazyEntries = {
  name: 'lazy-entries',
  setup: ({ onResolve }) =>
    onResolve({ filter: /\.entry$/ }, ({ kind, path }) =>
      kind === 'dynamic-import'
        ? { path: `./${basename(path, '.entry')}.js`, external: true }
        : undefined,
    ),
};

/** Each becomes `dist/NAME.js`. */
export const libraries = { yaml: 'yaml', execa: 'execa' };

/** Those libraries, and Node's costly modules, load when one of their exports is first read. */
export const lazyLibraries = {
  name: 'lazy-libraries',
  setup({ onResolve, onLoad }) {
    const namespace = 'lazy';
    const names = [...Object.keys(libraries), 'node:(http2?|tls|zlib)'];
    onResolve({ filter: new RegExp(`^(${names.join('|')})$`), namespace: 'file' }, ({ path }) => ({
      path,
      namespace,
    }));
    onResolve({ filter: /./, namespace }, ({ path }) => ({ path, external: true }));
    onLoad({ filter: /./, namespace }, async ({ path }) => ({
      contents: `
        let loaded;
        for (const name of ${JSON.stringify(Object.keys(await import(path)))}) {
          const get = () => (loaded ??= require('${path in libraries ? `./${path}.js` : path}'))[name];
          Object.defineProperty(exports, name, { enumerable: true, get });
        }`,
    }));
  },
};
