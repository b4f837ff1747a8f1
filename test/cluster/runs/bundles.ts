import { build } from 'esbuild';
import { join } from 'node:path';
import { root, tempFolder } from '../../rig/files';

let built: Promise<{ keeper: string; gate: string }> | undefined;

/** The keeper and the gate alone, which are far quicker to bundle than the extension. */
export function runBundles() {
  const outdir = tempFolder();
  const entryPoints = {
    keeper: join(root, 'client/src/run/keeper/keeper.entry.ts'),
    gate: join(root, 'client/src/run/gate/gate.entry.ts'),
  };
  const options = {
    bundle: true,
    minify: true,
    platform: 'node',
    supported: { 'dynamic-import': false },
  } as const;
  return (built ??= build({ entryPoints, outdir, ...options }).then(() => ({
    keeper: join(outdir, 'keeper.js'),
    gate: join(outdir, 'gate.js'),
  })));
}
