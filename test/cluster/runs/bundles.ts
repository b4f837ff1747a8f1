import { build } from 'esbuild';
import { join } from 'node:path';
import { root, tempFolder } from '../../rig/files';

let built: Promise<string> | undefined;

/** The keeper alone, which is far quicker to bundle than the extension. */
export function keeperBundle(): Promise<string> {
  const outfile = join(tempFolder(), 'keeper.js');
  return (built ??= build({
    entryPoints: [join(root, 'client/src/run/keeper/keeper.entry.ts')],
    outfile,
    bundle: true,
    minify: true,
    platform: 'node',
    supported: { 'dynamic-import': false },
  }).then(() => outfile));
}
