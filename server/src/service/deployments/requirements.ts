// Finds the programs and Helm plugins that a deployment needs.
import type { Deployment } from '../../../../common/src/protocol';
import { localChart, type Load, type LoadedRelease, type State } from '../../state';
import { readString } from '../../state/schema';
import { actionsIn, hasAction } from '../../syntax';

type Requirement = Deployment['requires'][number];

export const kustomizeLists = ['jsonPatches', 'strategicMergePatches', 'transformers'];
/** `exec` takes the program first, and `envExec` after a map of variables. */
const execCall = /\b(?:exec|envExec +(?:\([^)]*\)|\S+)) +["`]([^"`]+)["`]/g;

/** The programs and Helm plugins that a run needs beside helmfile and Helm. */
export function requirementsOf(load: Load): Requirement[] {
  const states = load.visits.map(({ state }) => state).filter(({ skipped }) => !skipped);
  const programs = new Set([...load.files].flatMap((file) => execProgramsIn(file, load)));
  const plugins = new Set<string>();
  for (const state of states) {
    const releases = state.releases.filter(({ enabled }) => enabled);
    for (const { command } of [...state.hooks, ...releases.flatMap(({ hooks }) => hooks)]) {
      if (command && !command.unknown && !hasAction(command.value)) programs.add(command.value);
    }
    if (releases.some((release) => needsKustomize(release, state, load))) {
      programs.add(readString(state.fields.get('kustomizeBinary')?.value) || 'kustomize');
    }
    const environment = state.environments.get(state.environment);
    if (environment?.secrets.length || releases.some(({ secrets }) => secrets.length > 0)) {
      plugins.add('secrets');
    }
    if (state.repositories.some(({ url }) => url?.value.startsWith('git+')))
      plugins.add('helm-git');
  }
  return [
    ...[...programs].filter(Boolean).map((name) => ({ kind: 'program' as const, name })),
    ...[...plugins].map((name) => ({ kind: 'plugin' as const, name })),
  ];
}

function execProgramsIn(file: string, load: Load): string[] {
  const content = load.options.files.read(file);
  if (!('text' in content) || !/xec /.test(content.text)) return [];
  return actionsIn(content.text)
    .flatMap(({ text }) => [...text.matchAll(execCall)])
    .flatMap(([, program]) => program ?? []);
}

function needsKustomize(release: LoadedRelease, state: State, load: Load): boolean {
  if (kustomizeLists.some((key) => release.lists.get(key)?.length)) return true;
  const chart = localChart(load, state, release);
  return !!chart && load.options.files.stat(`${chart.folder}/kustomization.yaml`) === 'file';
}
