// Finds out which environments an entry file has. No helmfile command tells that.
import { inStartingOrder } from '../../../../common/src/environment-order';
import { topLevelBlocks } from '../../../../common/src/state-files';
import type { Span } from '../../text/spans';
import type { Load, State } from '../model';
import { defaultEnvironment, type LoadOptions } from '../model/options';
import { expandGlob } from '../sources/glob';
import { load } from './load';
import { hasContent, placeholdersOf } from './placeholders';

export interface Environments {
  /** The names in the order of their declaration. `default` is always among them. */
  readonly names: readonly string[];
  /** The names in use, which leave out placeholders, and a `default` that the workspace does not use. */
  readonly checked: readonly string[];
  readonly start: string;
}

/** A name that no workspace declares, to see what a file does with any name. */
const anyName = 'helmfile-ls-any';
/** Each guess at a name costs a load. */
const mostGuesses = 30;

/** `loadIn` may be a cached loader: it is called with `default`, and with few other names. */
export function discoverEnvironments(
  options: LoadOptions,
  loadIn = (environment: string): Load => load({ ...options, environment }),
): Environments {
  const first = loadIn(defaultEnvironment);
  const roots = rootsOf(first);
  const names = new Set(roots.flatMap(declaredIn));
  const placeholders = placeholdersOf(first);
  const heads = roots.flatMap((state) => headsOf(options, state));
  let isGenerated = false;

  // What a file declares may depend on the name that it is given, as under an `else`.
  if (heads.length > 0 || roots.some(({ givenValues }) => givenValues !== undefined)) {
    const probe = loadIn(anyName);
    const states = probe.visits.map(({ state }) => state);
    const below = first.visits.map(({ state }) => state);
    isGenerated = states.some((state) => state.environments.has(anyName));
    // A key that is made from the name would confirm any guess, so there it must be written out.
    const isDeclared = (name: string) =>
      rootsOf(loadIn(name)).some(({ environments }) => {
        const key = environments.get(name)?.name.origin;
        return key !== undefined && (!isGenerated || textAt(options, key).includes(name));
      });
    // A file that makes up its environment from the name, or that is given values, takes any name.
    // Its sub-helmfiles, and the files that it looks for, then tell which are meant.
    if (probe.roots.some(({ state }) => !state.skipped)) {
      for (const name of [...below, ...states].flatMap(declaredIn)) names.add(name);
      for (const name of states.flatMap((state) => namesOnDisk(options, state))) names.add(name);
    }
    // A branch may declare a name and yet not be taken for it, so each guess is tried.
    const guesses = [...rootsOf(probe).flatMap(declaredIn), ...heads.flatMap(namesWritten)];
    const unseen = [...new Set(guesses)].filter((name) => !names.has(name) && name !== anyName);
    for (const name of unseen.slice(0, mostGuesses).filter(isDeclared)) names.add(name);
    names.delete(anyName);
    if (placeholders.length === 0) placeholders.push(...placeholdersOf(probe));
  }

  const isPlaceholder = (name: string) => placeholders.some((each) => each.name === name);
  const others = [...names].filter((name) => name !== defaultEnvironment && !isPlaceholder(name));
  const definitions = first.visits.flatMap(
    ({ state }) => state.environments.get(defaultEnvironment) ?? [],
  );
  const fails = first.faults.some(
    ({ kind, stops }) => stops === 'list' && ['missing-file', 'template'].includes(kind),
  );
  const isMeant = definitions.some(hasContent) && !isPlaceholder(defaultEnvironment);
  const isUsed = others.length === 0 || (isMeant && !(isGenerated && fails));
  names.add(defaultEnvironment);
  const checked = [...names].filter((name) =>
    name === defaultEnvironment ? isUsed : others.includes(name),
  );
  return { names: [...names], checked, start: inStartingOrder(checked)[0] ?? defaultEnvironment };
}

function rootsOf({ roots }: Load): State[] {
  return roots.map(({ state }) => state);
}

function textAt({ files }: LoadOptions, { file, start, end }: Span): string {
  const content = files.read(file);
  return 'text' in content ? content.text.slice(start, end) : '';
}

function declaredIn(state: State): string[] {
  return [...state.environments.keys()];
}

/**
 * The templates, up to their releases, that may declare other environments under another name:
 * those with `environments`, and those whose `bases` may depend on the name.
 */
function headsOf(options: LoadOptions, { parts }: State): string[] {
  return parts.flatMap(({ rendered, span, text }) => {
    if (!rendered) return [];
    const source = textAt(options, span);
    const declares = [source, text].some((each) => /^environments:/m.test(each));
    const [head = ''] = source.split(/^(?:releases|templates):/m, 1);
    if (declares) return /^environments:/m.test(head) ? head : source;
    return /^bases:/m.test(head) && head.includes('.Environment.Name') ? head : [];
  });
}

/** The keys under `environments` in every branch, and the texts that the name is compared with. */
function namesWritten(template: string): string[] {
  const block = topLevelBlocks(template).get('environments') ?? '';
  const keys = [...block.matchAll(/^( +)["']?([\w.-]+|\{\{[^{}\n]*\}\})["']?:/gm)];
  const depth = keys.reduce((least, [, indent = '']) => Math.min(least, indent.length), Infinity);
  const conditions = template.match(/\{\{-?\s*(?:else\s+)?if\b[^{}]*\}\}/g) ?? [];
  const comparisons = conditions.filter((action) => action.includes('.Environment.Name'));
  return [
    ...keys.flatMap(([, indent = '', name = '']) =>
      indent.length === depth && !name.startsWith('{') ? name : [],
    ),
    ...[...comparisons.join().matchAll(/"([\w.-]+)"/g)].map(([, name = '']) => name),
  ];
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
