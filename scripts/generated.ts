import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { format, resolveConfig } from 'prettier';
import { root } from '../test/rig/files';

/** What each module in scripts/generators exports. */
interface Generator {
  /** Relative to the project's root. */
  path: string;
  generate: () => string;
}

/** Every generated file, as it should read now. */
export async function generatedFiles(): Promise<{ path: string; text: string }[]> {
  const folder = join(root, 'scripts/generators');
  return Promise.all(
    readdirSync(folder).map(async (name) => {
      const { path, generate } = (await import(
        pathToFileURL(join(folder, name)).href
      )) as Generator;
      const filepath = join(root, path);
      const options = await resolveConfig(filepath);
      return { path, text: await format(generate(), { ...options, filepath }) };
    }),
  );
}
