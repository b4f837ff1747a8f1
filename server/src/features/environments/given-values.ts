// Gives a release's merged values as plain data, so that the client can compare and mask them.
import type { GivenValues } from '../../../../common/src/environments-protocol';
import { plainOf, type ReleaseInLoad } from '../../charts';
import { releaseValues } from '../../state';
import { replacePlaceholders } from '../../template';

export function givenValues({ load, state, release }: ReleaseInLoad): GivenValues {
  const { values, paths, faults } = releaseValues(load, state, release);
  const unknowns: string[] = [];
  const json = replacePlaceholders(JSON.stringify(plainOf(values, unknowns)));
  const isUnread = paths.some(({ unknown }) => unknown);
  return { json, isPartial: unknowns.length > 0 || isUnread || faults.length > 0 };
}
