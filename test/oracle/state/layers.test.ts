import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { helmfileHas } from '../../../common/src/capabilities';
import type { State } from '../../../server/src/state';
import { readInt } from '../../../server/src/state/schema';
import { toJson } from '../../../server/src/template';
import { writeFiles } from '../../rig/files';
import { helmfileVersion } from '../../rig/tools';
import { bothLists, ours, theirs, type Flags } from './compare';
import { Dice, layeredState, randomValues } from './generate';

const firstSeed = Number(process.env.HELMFILE_TEST_SEED ?? 1);
const flagSets: Record<string, Flags> = {
  'no flags': {},
  'state values from flags': {
    stateValuesFiles: ['given.yaml'],
    stateValuesSet: ['a[1]=5,b.a=null,c.b[0].a=true'],
    stateValuesSetString: ['b.c=7'],
  },
};

test.each(Object.keys(flagSets))('generated states load as in helmfile, with %s', async (name) => {
  const dice = new Dice(firstSeed + name.length);
  const cwd = writeFiles({ 'given.yaml': JSON.stringify(randomValues(dice)) });
  const stateValuesFiles = flagSets[name].stateValuesFiles?.map((path) => join(cwd, path));
  const flags = { ...flagSets[name], stateValuesFiles, file: 'states' };
  const folder = join(cwd, 'states');
  for (let index = 0; index < 60; index++) writeFiles(layeredState(dice, `s${index}`), folder);

  // One failing file would end the batch, so those are asked about apart.
  const states = ours(cwd, flags).visits.map(({ state }) => state);
  const failing = states.filter(({ faults }) => faults.some(({ stops }) => stops === 'list'));
  for (const { file } of failing.slice(0, 3)) {
    const lists = await bothLists(cwd, { ...flags, file });
    expect(lists.ours, lists.hint).toEqual(lists.theirs);
  }
  for (const { file } of failing) rmSync(file);
  const sound = states.filter((state) => !failing.includes(state));
  expect(sound.length).toBeGreaterThan(30);

  const inOrder = helmfileHas(helmfileVersion, 'sequentialFlag') ? ['--sequential-helmfiles'] : [];
  const { exitCode, stdout, stderr } = await theirs(cwd, flags, ...inOrder, 'build');
  expect(exitCode, stderr.slice(-1000)).toBe(0);
  const built = parseAllDocuments(stdout).map((document) => document.toJS());
  const byName = new Map(built.map((state) => [basename(state.filepath), state]));
  for (const state of sound) {
    const real = byName.get(basename(state.file));
    expect(summary(state), state.file).toEqual(builtSummary(real));
  }
});

function summary(state: State) {
  return {
    values: parse(toJson(state.values)),
    repositories: state.repositories.map(({ name }) => name?.value),
    args: state.helmArgs,
    timeout: readInt(state.helmDefaults.get('timeout')?.value) ?? 0,
    environmentContext: state.environments.get('default')?.kubeContext?.value ?? '',
    releases: state.releases.map((release) => ({
      name: release.name.value,
      namespace: release.namespace.value,
      kubeContext: release.idContext.value,
      version: release.version.value,
      installed: release.installed,
      timeout: readInt(release.fields.get('timeout')?.value),
      labels: Object.fromEntries([...release.ownLabels].map(([key, { value }]) => [key, value])),
      needs: release.needs.map(({ id }) => id),
      values: release.values.map((entry) => entry.kind === 'path' && entry.path.value),
    })),
  };
}

function builtSummary(state) {
  return {
    values: state.renderedvalues,
    repositories: (state.repositories ?? []).map(({ name }) => name),
    args: state.helmDefaults?.args ?? [],
    timeout: state.helmDefaults?.timeout ?? 0,
    environmentContext: state.environments?.default?.kubeContext ?? '',
    releases: (state.releases ?? []).map((release) => ({
      name: release.name,
      namespace: release.namespace ?? '',
      kubeContext: release.kubeContext ?? '',
      version: release.version ?? '',
      installed: release.installed ?? true,
      timeout: release.timeout,
      labels: release.labels ?? {},
      needs: release.needs ?? [],
      values: release.values ?? [],
    })),
  };
}
