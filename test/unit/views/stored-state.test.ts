// Workspace state written by an earlier or a later version of the extension.
import { describe, expect, test, vi } from 'vitest';
import { registerEarlierRuns } from '../../../client/src/commands/runs/earlier-runs';
import { serverWarnings } from '../../../client/src/plan/guards/known-servers';
import { Leftovers } from '../../../client/src/recovery/leftovers';
import { ClusterConnection } from '../../../client/src/session/connection';
import { format, openSlot, StoredState } from '../../../client/src/session/stored-state';
import { TreeFilters } from '../../../client/src/views/tree/filters';

const { warnings, groupsAsked } = vi.hoisted(() => ({ warnings: [], groupsAsked: [] }));

vi.mock('vscode', async () => ({
  ...(await import('./editor-stand-in')),
  ProgressLocation: {},
  workspace: { isTrusted: true, onDidChangeConfiguration() {}, onDidGrantWorkspaceTrust() {} },
  window: {
    withProgress: async ({ title }) => void warnings.push(title),
    showWarningMessage: async (message) => void warnings.push(message),
  },
}));
vi.mock('../../../client/src/programs/process-group', () => ({
  membersOf: async (group) => (groupsAsked.push(group), [{ name: 'helmfile' }]),
}));

function storageOf(json: string) {
  const data = JSON.parse(json);
  return { data, get: (key) => data[key], update: async (key, value) => void (data[key] = value) };
}

describe('what commit 76ec1eb stored', () => {
  // Users have this on disk. When a shape changes, add a migration and leave this text as it is.
  const json = String.raw`{
    "connected": { "version": 1, "value": true },
    "environments": { "version": 1, "value": { "/w/helmfile.yaml": "prod" } },
    "tree": { "version": 1, "value":
      { "selectors": ["tier=web"], "onlyAttention": true, "grouping": { "by": "label", "key": "tier" } } },
    "runs.servers": { "version": 1, "value":
      { "[\"/w/helmfile.yaml\",\"prod\"]": [["", "https://old"], ["eu", "https://eu"]] } },
    "runs.unfinished": { "version": 1, "value":
      [{ "title": "Destroy web", "processes": [{ "group": 4242, "releases": ["shop/web"] }] }] },
    "runs.leftovers": { "version": 1, "value": [{
      "target": { "context": "main", "server": "https://main", "namespace": "shop", "name": "web" },
      "leftovers": [
        { "ref": { "apiVersion": "v1", "kind": "ConfigMap", "namespace": "shop", "name": "held", "uid": "u1" },
          "cause": "finalizer", "finalizers": ["example.com/hold"] },
        { "ref": { "apiVersion": "v1", "kind": "Secret", "namespace": "shop", "name": "unseen" },
          "cause": "unchecked", "finalizers": [], "problem": "Forbidden.", "role": "kept" }
      ] }] }
  }`;
  const { data } = storageOf(json);
  const stored = new StoredState(storageOf(json));

  test('the leave to connect still holds', () => {
    expect(new ClusterConnection(stored.slot('connected')).connected).toBe(true);
  });

  test('the picked environments are those that the server is sent', () => {
    expect(stored.slot('environments').get()).toEqual({ '/w/helmfile.yaml': 'prod' });
  });

  test('the tree keeps its filters and its grouping', () => {
    expect(new TreeFilters({ stored }).choices).toEqual(data.tree.value);
  });

  test('a changed server is still noticed, context by context', () => {
    const warningsFor = (kubeContext, server) =>
      serverWarnings(stored.slot('runs.servers').get(), {
        intent: { entry: '/w/helmfile.yaml', environment: 'prod' },
        subjects: [{ release: { kubeContext }, target: { server } }],
      });
    expect(warningsFor('eu', 'https://eu')).toEqual([]);
    expect(warningsFor('', 'https://eu')).toEqual([
      expect.stringContaining('last ran against https://old,'),
    ]);
  });

  test('an unfinished run is followed and reported', async () => {
    registerEarlierRuns({ stored, runs: { runs: [], onDidChange() {} }, own() {} });
    await vi.waitFor(() => expect(warnings).toHaveLength(2));
    expect(groupsAsked).toEqual([4242]);
    expect(warnings[0]).toMatch(/"Destroy web" is still running.* on shop\/web/);
  });

  test('leftovers are listed under their release', () => {
    const [{ target, leftovers }] = data['runs.leftovers'].value;
    const lists = new Leftovers(() => expect.fail(), stored.slot('runs.leftovers'));
    expect(lists.of(target)).toEqual(leftovers);
  });

  test('a list of leftovers can be dismissed, and plans still know what is held', () => {
    const storage = storageOf(json);
    const open = () =>
      new Leftovers(() => expect.fail(), new StoredState(storage).slot('runs.leftovers'));
    const [{ target, leftovers }] = data['runs.leftovers'].value;
    open().dismiss(target);
    expect(storage.data['runs.leftovers'].version).toBe(2);
    expect(open().of(target)).toEqual([]);
    expect(open().remains()).toEqual([{ target, objects: [leftovers[0].ref] }]);
  });
});

describe('a slot with two migrations', () => {
  const third = format(
    { names: [] },
    (name) => [name],
    (names) => ({ names }),
  );

  test.each([
    ['nothing', '{}', []],
    ['version 1', '{ "k": { "version": 1, "value": "a" } }', ['a']],
    ['version 2', '{ "k": { "version": 2, "value": ["a", "b"] } }', ['a', 'b']],
    ['version 3', '{ "k": { "version": 3, "value": { "names": ["c"] } } }', ['c']],
  ])('reads %s, and writes version 3', async (_, json, names) => {
    const storage = storageOf(json);
    const slot = openSlot(storage, 'k', third);
    expect(slot.get()).toEqual({ names });
    await slot.set(slot.get());
    expect(storage.data).toEqual({ k: { version: 3, value: { names } } });
  });

  test('keeps its value while an earlier version of the extension is used', async () => {
    const storage = storageOf('{ "k": { "version": 3, "value": { "names": ["new"] } } }');
    const first = () => openSlot(storage, 'k', format('initial'));
    expect(first().get()).toBe('initial');
    await first().set('old');
    expect(first().get()).toBe('old');
    expect(openSlot(storage, 'k', third).get()).toEqual({ names: ['new'] });
  });
});
