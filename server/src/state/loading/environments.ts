// Finds out which environments an entry file has. No helmfile command tells that.
import type { Environment, Load, State } from '../model';
import { defaultEnvironment, type LoadOptions } from '../model/options';
import { expandGlob } from '../sources/glob';
import { load } from './load';

export interface Environments {
  /** The names in the order of their declaration. `default` is always among them. */
  readonly names: readonly string[];
  /** The names to check, which leave out a `default` that the workspace does not use. */
  readonly checked: readonly string[];
  readonly start: string;
}

/** A name that no workspace declares, to see what a file does with any name. */
const anyName = 'helmfile-ls-any';

/** `loadIn` may be a cached loader: it is called with `default`, and with few other names. */
export function discoverEnvironments(
  options: LoadOptions,
  loadIn = (environment: string): Load => load({ ...options, environment }),
): Environments {
  const first = loadIn(defaultEnvironment);
  const roots = first.roots.map(({ state }) => state);
  const names = new Set(roots.flatMap(declaredIn));
  let isGenerated = false;

  // A file that makes up its environment from the name, or that is given values, takes any name.
  // Its sub-helmfiles, and the files that it looks for, then tell which are meant.
  if (roots.some(mayTakeAnyName)) {
    const probe = loadIn(anyName);
    const states = probe.visits.map(({ state }) => state);
    const below = first.visits.map(({ state }) => state);
    isGenerated = states.some((state) => state.environments.has(anyName));
    if (probe.roots.some(({ state }) => !state.skipped)) {
      for (const name of [...below, ...states].flatMap(declaredIn)) names.add(name);
      for (const name of states.flatMap((state) => namesOnDisk(options, state))) names.add(name);
    }
    names.delete(anyName);
  }

  const others = [...names].filter((name) => name !== defaultEnvironment);
  const definitions = first.visits.flatMap(
    ({ state }) => state.environments.get(defaultEnvironment) ?? [],
  );
  const fails = first.faults.some(
    ({ kind, stops }) => stops === 'list' && ['missing-file', 'template'].includes(kind),
  );
  const isUsed = others.length === 0 || (definitions.some(hasContent) && !(isGenerated && fails));
  names.add(defaultEnvironment);
  return {
    names: [...names],
    checked: isUsed ? [...names] : others,
    start: isUsed
      ? defaultEnvironment
      : (others.find((name) => !isProduction(name)) ?? others[0] ?? defaultEnvironment),
  };
}

function declaredIn(state: State): string[] {
  return [...state.environments.keys()];
}

function mayTakeAnyName({ givenValues, parts }: State): boolean {
  return (
    givenValues !== undefined ||
    parts.some(({ rendered, text }) => rendered !== undefined && /^environments:/m.test(text))
  );
}

/** From a missing `environments/NAME/values.yaml`, the names for which that file exists. */
function namesOnDisk({ files }: LoadOptions, state: State): string[] {
  const [reference] = [...state.valuesPaths, ...state.bases].filter(
    ({ path, remote }) => !remote && path.value.includes(anyName),
  );
  if (!reference) return [];
  const matches = expandGlob(files, state.folder, reference.path.value.replaceAll(anyName, '*'));
  const [head = '', ...rest] = reference.target.split(anyName).map(globAsPattern);
  const pattern = new RegExp(`^${head}([\\w-]+)${rest.join('\\1')}$`);
  return Array.isArray(matches) ? matches.flatMap((file) => pattern.exec(file)?.[1] ?? []) : [];
}

function globAsPattern(text: string): string {
  return text.replace(/[\\^$.+?()[\]{}|]/g, '\\$&').replaceAll('*', '[^/]*');
}

function hasContent({ values, secrets, kubeContext }: Environment): boolean {
  return values.length > 0 || secrets.length > 0 || Boolean(kubeContext?.value);
}

/** Someone who has not picked an environment yet should not find production selected. */
function isProduction(name: string): boolean {
  return /(^|[^a-z])(prod|production|prd)($|[^a-z])/i.test(name);
}
