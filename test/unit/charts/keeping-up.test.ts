// What the editor fetches by itself as a version is typed, from the real server's plans.
import { expect, test } from 'vitest';
import { KeepingUp } from '../../../client/src/programs/fetching/keeping-up';
import { fetchPlan } from '../../../server/src/features/versions/requests';
import { helmFiles, stateWith } from '../../../server/src/rules/charts/finding/examples';
import { writeFiles } from '../../rig/files';
import { serve } from '../service/harness';

function editing(client = {}) {
  const folder = writeFiles({ 'helmfile.yaml': '', ...helmFiles });
  const variables = { HELM_CONFIG_HOME: `${folder}/.helm`, HELM_CACHE_HOME: `${folder}/.helm` };
  const { service, type } = serve(folder, { variables, client });
  const keepingUp = new KeepingUp();
  return async (text: string, isSaved: boolean) => {
    type('helmfile.yaml', text);
    await service.settled();
    const { sources } = keepingUp.next(fetchPlan(service.snapshot()), isSaved);
    return sources.flatMap(({ charts }) => charts.map(({ wanted }) => wanted.version));
  };
}

const at = (version: string) => stateWith('acme/storefront', `"${version}"`);

test('of a version that is being typed, only the whole is fetched, and once', async () => {
  const fetched = editing();
  for (const part of ['', '1', '1.', '1.3', '1.3.'])
    expect(await fetched(at(part), false)).toEqual([]);
  expect(await fetched(at('1.3.0'), false)).toEqual(['1.3.0']);
  expect(await fetched(at('1.3.0'), true)).toEqual([]);
});

test.each(['~1.2', '1.4.0'])(
  '%s, which the index does not have as written, waits for a save',
  async (version) => {
    const fetched = editing();
    expect(await fetched(at(version), false)).toEqual([]);
    expect(await fetched(at(version), true)).toEqual([version]);
  },
);

test('an address that was never fetched from is not contacted', async () => {
  const fetched = editing();
  expect(await fetched(at('1.3.0').replace('example.com', 'example.co'), true)).toEqual([]);
  expect(await fetched(stateWith('oci://registry.example.com/app', '1.0.0'), true)).toEqual([]);
});

test('there is no plan in Restricted Mode', async () => {
  await expect(editing({ trusted: false })(at('1.3.0'), true)).rejects.toThrow('Restricted Mode');
});
