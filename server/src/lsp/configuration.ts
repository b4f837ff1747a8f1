// Our extension sends its whole state in `helmfile/clientState`. Other editors have only the
// protocol's own ways: initialization options, and the `helmfileWorkspace` section of the settings.
import { DidChangeConfigurationNotification } from 'vscode-languageserver/node';
import {
  type Notifications,
  ruleLevels,
  type ClientState,
  type ClusterFacts,
  type EntryOptions,
  type ServerSettings,
} from '../../../common/src/protocol';
import { parseVersion } from '../../../common/src/versions';
import { refreshInlayHints } from './custom-messages';
import { logInternalError, type ServerContext } from './requests';

const settingsSection = 'helmfileWorkspace';

export function followConfiguration(server: ServerContext, initial: ClientState): void {
  const { connection, capabilities, service } = server;
  let sendsState = server.isOurExtension;
  const apply = (state: ClientState) => {
    service.setClientState(state);
    refreshInlayHints(server);
  };
  const applySection = (section: unknown) => {
    if (sendsState || !isRecord(section)) return;
    const { helmfileVersion, helmVersion, clusters, environments, otherYamlChecker } =
      clientStateOf(section);
    // The section's `environments` also holds the setting `unchecked`, which picks nothing.
    const hasOnlySetting = Object.keys(fieldsOf(section.environments)).join() === 'unchecked';
    const picks = hasOnlySetting ? undefined : environments;
    apply({
      trusted: initial.trusted,
      helmfileVersion: helmfileVersion ?? initial.helmfileVersion,
      helmVersion: helmVersion ?? initial.helmVersion,
      clusters: clusters ?? initial.clusters,
      environments: picks ?? initial.environments,
      otherYamlChecker: otherYamlChecker ?? initial.otherYamlChecker,
      settings: settingsOf(section),
    });
  };
  const pull = () => {
    if (sendsState || !capabilities.workspace?.configuration) return;
    connection.workspace
      .getConfiguration(settingsSection)
      .then(applySection)
      .catch((error) => logInternalError(connection, error));
  };

  connection.onNotification('helmfile/clientState' satisfies keyof Notifications, (state) => {
    sendsState = true;
    apply(clientStateOf(state));
  });
  connection.onDidChangeConfiguration(({ settings }) => {
    if (isRecord(settings) && settingsSection in settings) applySection(settings[settingsSection]);
    else pull();
  });
  if (!sendsState && capabilities.workspace?.didChangeConfiguration?.dynamicRegistration) {
    void connection.client.register(DidChangeConfigurationNotification.type, {
      section: settingsSection,
    });
  }
  pull();
}

/**
 * Reads a `ClientState` from untyped data. Settings are written by hand, so whatever has the wrong
 * type is left out.
 */
export function clientStateOf(input: unknown): ClientState {
  const {
    trusted,
    helmfileVersion,
    helmVersion,
    clusters,
    environments,
    otherYamlChecker,
    settings,
  } = fieldsOf(input);
  return {
    trusted: flag(trusted),
    helmfileVersion: text(helmfileVersion),
    helmVersion: wholeVersion(helmVersion),
    clusters: table(clusters, clusterFactsOf),
    environments: table(environments, text),
    otherYamlChecker: flag(otherYamlChecker),
    settings: isRecord(settings) ? settingsOf(settings) : undefined,
  };
}

function settingsOf(input: Record<string, unknown>): ServerSettings {
  const { include, exclude } = fieldsOf(input.files);
  return {
    files: { include: texts(include), exclude: texts(exclude) },
    environments: { unchecked: texts(fieldsOf(input.environments).unchecked) },
    entries: table(input.entries, entryOptionsOf),
    env: table(input.env, text),
    rules: table(input.rules, (value) => ruleLevels.find((level) => level === value)),
    inlayHints: flag(input.inlayHints),
    dimInactiveBranches: flag(input.dimInactiveBranches),
  };
}

function clusterFactsOf(input: unknown): ClusterFacts | undefined {
  const { kubeVersion, apiVersions } = fieldsOf(input);
  const version = text(kubeVersion)?.replace(/^v?/, 'v');
  if (!version || !parseVersion(version)) return undefined;
  return { kubeVersion: version, apiVersions: texts(apiVersions) ?? [] };
}

/** `v3.19` becomes `3.19.0`. */
function wholeVersion(value: unknown): string | undefined {
  return parseVersion(text(value) ?? '')?.numbers.join('.');
}

function entryOptionsOf(input: unknown): EntryOptions {
  const { namespace, stateValuesFiles, stateValuesSet, stateValuesSetString } = fieldsOf(input);
  return {
    namespace: text(namespace),
    stateValuesFiles: texts(stateValuesFiles),
    stateValuesSet: texts(stateValuesSet),
    stateValuesSetString: texts(stateValuesSetString),
  };
}

const flag = (value: unknown) => (typeof value === 'boolean' ? value : undefined);
const text = (value: unknown) => (typeof value === 'string' ? value : undefined);
const texts = (value: unknown) =>
  Array.isArray(value) ? value.flatMap((item) => text(item) ?? []) : undefined;
const fieldsOf = (value: unknown) => (isRecord(value) ? value : {});

function table<T>(input: unknown, read: (value: unknown) => T | undefined) {
  if (!isRecord(input)) return undefined;
  const entries = Object.entries(input).map(([key, value]) => [key, read(value)] as const);
  return Object.fromEntries(
    entries.filter((entry): entry is [string, T] => entry[1] !== undefined),
  );
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
