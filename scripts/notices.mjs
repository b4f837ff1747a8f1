import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The licence of every npm package that one of the bundled `inputs` belongs to. */
export function notices(root, inputs) {
  const folders = inputs.flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const texts = [...new Set(folders)].map((folder) => notice(join(root, folder)));
  const heading = 'Helmfile Workspace includes the following software.';
  return [heading, ...new Set(texts.sort())].join(`\n\n${'-'.repeat(72)}\n\n`) + '\n';
}

function notice(folder) {
  const read = (name) => readFileSync(join(folder, name), 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  return [`${name} ${version} (${license})`, ...files.map(read)].join('\n\n');
}
