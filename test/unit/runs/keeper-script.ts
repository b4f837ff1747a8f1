import { build } from 'esbuild';
import { join } from 'node:path';
import { root, tempFolder } from '../../rig/files';

let built: Promise<string> | undefined;

/** The keeper alone, which is far quicker to bundle than the extension. */
export function keeperScript(): Promise<string> {
  const outfile = join(tempFolder(), 'keeper.js');
  const entryPoints = [join(root, 'client/src/run/keeper/keeper.entry.ts')];
  return (built ??= build({ entryPoints, outfile, bundle: true, platform: 'node' }).then(
    () => outfile,
  ));
}
