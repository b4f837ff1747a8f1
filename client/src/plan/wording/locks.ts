// What the confirmation says of an update of lock files.
import { relative } from 'node:path';
import { listed } from '../../../../common/src/wording';
import type { Plan } from '../model/plan';

/** In paragraphs. */
export function lockUpdateLines({ deployment: { states, cwd } }: Plan): string[][] {
  const files = [...new Set(states.map(({ file }) => relative(cwd, file)))];
  return [
    [
      `helmfile deps writes the lock file of ${listed(files) || 'each state file'}. ` +
        'Every version range moves to its newest match, and so do the dependencies of local charts.',
    ],
    [
      'It contacts the charts’ repositories and runs the workspace’s commands. It changes no cluster.',
    ],
  ];
}
