import { root, writeFiles } from '../test/rig/files';
import { generatedFiles } from './generated';

for (const { path, text } of await generatedFiles()) {
  writeFiles({ [path]: text }, root);
  console.log(`Wrote ${path}`);
}
