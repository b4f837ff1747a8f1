// The real store, view and provider of the releases tree, without the rest of a window.
import { Leftovers } from '../../../client/src/recovery/leftovers';
import { DeploymentStore } from '../../../client/src/session/deployments';
import { LiveRows } from '../../../client/src/session/live-rows';
import { StoredState } from '../../../client/src/session/stored-state';
import { ReleasesTree } from '../../../client/src/ui/tree/provider';
import { TreeFilters } from '../../../client/src/views/tree/filters';
import { registerReleasesView } from '../../../client/src/views/tree/view';

function fail(message = 'The tree has no business there.') {
  throw new Error(message);
}

export function treeSession(server, clusters) {
  const memory = new Map();
  const log = { error: fail };
  const live = new LiveRows(clusters);
  const tree = new ReleasesTree(live, log);
  const deployments = new DeploymentStore(server);
  const session = {
    ...{ live, tree, deployments, server, log },
    stored: new StoredState({ get: (key) => memory.get(key), update: (k, v) => memory.set(k, v) }),
    connection: { possible: true, onDidChangeClusters() {} },
    leftovers: new Leftovers(fail, { get: () => [] }),
    nameOf: (file) => file.slice('/w/'.length),
    own() {},
  };
  const filters = new TreeFilters(session);
  registerReleasesView(session, filters);
  return { live, tree, deployments, filters };
}
