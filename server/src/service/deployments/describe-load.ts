// Turns a load into the plain data that the client gets.
import type * as protocol from '../../../../common/src/protocol';
import { isSecretPath } from '../../../../common/src/secrets';
import { explainFaults, type Diagnostic } from '../../rules';
import {
  localChart,
  releasePaths,
  type LoadedHook,
  type Load,
  type LoadedRelease,
  type State,
  type Visit,
} from '../../state';
import { readInt, readString } from '../../state/schema';
import {
  replacePlaceholders,
  toJson,
  unknownInText,
  unknownWithin,
  type Unknown,
  type ValueMap,
} from '../../template';
import { nativePath } from '../../text/paths';
import type { EntryFile, Snapshot } from '../../workspace';
import { entryOf } from '../../yaml';
import { requirementsOf } from './requirements';
import { writeOptionsOf } from './write-options';

export function describeLoad(
  load: Load,
  entry: EntryFile,
  diagnostics: readonly Diagnostic[],
  snapshot: Pick<Snapshot, 'place'>,
): Omit<protocol.Deployment, 'inputs' | 'fingerprint'> {
  const visits = load.visits.filter(({ state }) => !state.skipped);
  const fatal = load.faults.filter(({ stops }) => stops !== 'nothing');
  const failures: protocol.Deployment['failures'] = explainFaults(fatal, diagnostics).map(
    ({ message, span }) => ({ message, place: snapshot.place(span) }),
  );
  if (load.refusal !== undefined) failures.unshift({ message: load.refusal });
  return {
    ...invocationOf(entry, load.environment, load.options.helmfileVersion),
    states: visits.map(describeState),
    releases: visits.flatMap((visit) =>
      visit.state.releases.map((release) => describeRelease(release, visit, load, snapshot)),
    ),
    failures,
    gaps: load.unknownContent
      .filter(({ unknown }) => !unknown.failed)
      .map(({ unknown, origin }) => ({ reason: unknown.reason, place: snapshot.place(origin) })),
    requires: requirementsOf(load),
    secrets: [...new Set(visits.flatMap(({ state }) => secretsOf(state)))],
  };
}

/** How helmfile is started on an entry. Nothing has to be loaded to tell it. */
export function invocationOf(entry: EntryFile, environment: string, helmfileVersion?: string) {
  const stateValuesFiles = entry.options.stateValuesFiles?.map((file) => nativePath(file));
  return {
    entry: nativePath(entry.file),
    cwd: nativePath(entry.cwd),
    environment,
    options: { ...entry.options, stateValuesFiles },
    helmfileVersion,
  };
}

function describeState({ state, parent, include, selectors }: Visit): protocol.StateFile {
  return {
    key: state.key,
    file: nativePath(state.file),
    parent: parent?.state.key,
    selectors: selectors?.map(({ value }) => value),
    setsSelectors: selectors !== undefined && selectors !== parent?.selectors,
    inheritsSections: include !== undefined && include.inherits.length > 0,
    givenValues: include?.givenValues && givenValuesOf(include.givenValues),
    hooks: state.hooks.map(describeHook),
    inputs: distinctPaths([
      state.file,
      ...[...state.parts, ...state.valuesFiles].map(({ span }) => span.file),
      ...state.valuesPaths.flatMap(({ files }) => files),
    ]),
    helmBinary: shown(readString(state.fields.get('helmBinary')?.value)),
    helmArgs: [...state.helmArgs],
    syncArgs: [...state.syncArgs],
  };
}

/** What a `helmfiles` entry hands to its file, in a form that `--state-values-file` reads back. */
function givenValuesOf(values: ValueMap): protocol.StateFile['givenValues'] {
  const json = unknownWithin(values) ? undefined : toJson(values);
  if (json === undefined) return { json: '{}', hasUnknown: true };
  return { json, hasUnknown: replacePlaceholders(json) !== json };
}

function describeRelease(
  release: LoadedRelease,
  { state, unknownCondition }: Visit,
  load: Load,
  snapshot: Pick<Snapshot, 'place'>,
): protocol.Release {
  const setting = (key: string) => (release.fields.get(key) ?? state.helmDefaults.get(key))?.value;
  const chart = localChart(load, state, release);
  const unknowns: readonly { field: protocol.UnknownField; unknown: Unknown }[] =
    unknownCondition && !release.unknowns.some(({ field }) => field === 'presence')
      ? [...release.unknowns, { field: 'presence', unknown: unknownCondition }]
      : release.unknowns;
  return {
    key: release.key,
    id: release.id,
    name: release.name.value,
    namespace: release.namespace.value,
    kubeContext: release.kubeContext.value,
    chart: release.chart.value,
    localChart: chart && { folder: nativePath(chart.folder), version: chart.version },
    version: release.version.value,
    labels: [...release.labels].map(([key, label]) => [key, label.value]),
    enabled: release.enabled,
    installed: release.installed,
    needs: [...new Set(release.needs.flatMap(({ targets }) => targets.map(({ key }) => key)))],
    hooks: release.hooks.map(describeHook),
    inputs: distinctPaths([
      ...releasePaths(load, state, release).flatMap(({ files }) => files),
      ...(chart ? [chart.folder] : []),
    ]),
    timeout: readInt(setting('timeout')),
    cascade: shown(readString(setting('cascade'))),
    historyMax: readInt(setting('historyMax')),
    writeOptions: writeOptionsOf(
      (key) => release.fields.get(key)?.value,
      (key) => state.helmDefaults.get(key)?.value,
    ),
    state: state.key,
    declaration: snapshot.place(release.declaration),
    unknown: unknowns.map(({ field, unknown }) => ({
      field,
      reason: unknown.reason,
      place: snapshot.place(unknown.span),
    })),
  };
}

function describeHook({ node, events, command }: LoadedHook): protocol.HookSummary {
  const name = shown(readString(entryOf(node, 'name')?.value)) ?? command?.value;
  return { events: events.map(({ value }) => value), name: name || 'kubectlApply' };
}

function distinctPaths(paths: string[]): string[] {
  return [...new Set(paths)].map((path) => nativePath(path));
}

function secretsOf({ repositories, releases }: State): string[] {
  const secretSettings = releases
    .flatMap(({ lists }) => ['set', 'setString'].flatMap((key) => lists.get(key) ?? []))
    .filter((item) =>
      isSecretPath(readString(entryOf(item, 'name')?.value)?.split(/[.[\]]+/) ?? []),
    );
  return [
    ...repositories.map(({ node }) => entryOf(node, 'password')),
    ...secretSettings.map((item) => entryOf(item, 'value')),
  ].flatMap((entry) => {
    const text = readString(entry?.value);
    return text && !unknownInText(text) ? text : [];
  });
}

function shown(text: string | undefined): string | undefined {
  return text ? replacePlaceholders(text) : undefined;
}
