// A workspace that helmfile loads, and that is past our loader's limit on levels of sub-helmfiles.
import type { Files } from './stage';

/** `last` becomes last.yaml, at the end of the chain that starts in helmfile.yaml. */
export function tooDeep(last: object): Files {
  const levels = Array.from({ length: 50 }, (_, level) => `level-${level}.yaml`);
  const chain = ['helmfile.yaml', ...levels, 'last.yaml'];
  return Object.fromEntries(
    chain.map((file, index) => [
      file,
      file === 'last.yaml' ? last : { helmfiles: [chain[index + 1]] },
    ]),
  );
}
