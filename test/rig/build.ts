import { execa } from 'execa';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, runFolder } from './files';

/** The path of the built `helmfile-ls`. */
export async function builtServer(): Promise<string> {
  await build('server');
  return join(root, 'dist', 'helmfile-ls.js');
}

/** Builds both sides into dist/, and returns the extension's folder. */
export async function builtExtension(): Promise<string> {
  await build();
  return root;
}

/** The path of a .vsix, made as `npm run package` makes it. */
export async function packagedExtension(): Promise<string> {
  const vsix = join(runFolder(), 'extension.vsix');
  await once('package', async () => {
    await builtExtension();
    await execa(process.execPath, ['scripts/package.mjs', vsix], { cwd: root });
  });
  return vsix;
}

function build(...sides: string[]): Promise<void> {
  const args = ['scripts/build.mjs', ...sides];
  return once(['build', ...sides].join('-'), () => execa(process.execPath, args, { cwd: root }));
}

const started = new Map<string, Promise<void>>();

/** Test files run in processes of their own, so a marker file tells the later ones. */
function once(name: string, work: () => Promise<unknown>): Promise<void> {
  const marker = join(runFolder(), `${name}.done`);
  if (existsSync(marker)) return Promise.resolve();
  const done = started.get(name) ?? work().then(() => writeFileSync(marker, ''));
  started.set(name, done);
  return done;
}
