// One state file with its bases, from its text to its releases.
import { unknownInText, Unknown, type ValueMap } from '../template';
import { folderOf } from '../text/paths';
import type { Origin } from '../text/spans';
import { entryOf, type YamlNode } from '../yaml';
import { Findings } from './findings';
import { readIncludes, type Expansions } from './includes';
import { anyKey, hidingOf, presenceOf } from './marks';
import type { Effective, Release, Repository, Scope, State, Written } from './model';
import type { Reader } from './reader';
import { readText } from './references';
import { FieldRenderer } from './releases/field-renderer';
import { readHooks } from './releases/hooks';
import { Inheritance } from './releases/inherit';
import { Lock } from './releases/lock';
import { resolveNeeds, type Unresolved } from './releases/needs';
import { buildRelease, type Surroundings } from './releases/release';
import { readBool } from './schema';
import { emptySpec, hiddenIn, listIn, takeOver, type Spec } from './spec';
import { loadStateFile, type Loaded } from './state-file';
import { reasons } from './unknowns';
import { emptyScope, mergedValues } from './values/scope';
import {
  effective,
  fieldOf,
  rawText,
  textOf,
  unset,
  writtenItems,
  WrittenText,
  writtenValue,
} from './written';

export interface StateRequest {
  readonly key: string;
  readonly file: string;
  readonly cwd: string;
  /** Where it is included; for an entry file, its own start. */
  readonly namedAt: () => Origin;
  readonly given?: Scope;
  /** What its `helmfiles` entry hands on under `inherits`. */
  readonly heritage?: Heritage;
  readonly uncertain?: Unknown;
}

interface Heritage {
  readonly parent: State;
  readonly sections: readonly string[];
}

const specs = new WeakMap<State, Spec>();

export function loadState(reader: Reader, request: StateRequest): State {
  const { key, file, cwd, given, heritage, uncertain } = request;
  const findings = new Findings(reader, folderOf(file), uncertain ? 'nothing' : 'list');
  const expansions: Expansions = new Map();
  const content = readText(findings, file, request.namedAt());
  const inherited = heritage?.sections.includes('environments') ? heritage.parent.scope : undefined;
  const { spec, scope, lastScope, skipped } =
    content instanceof Unknown
      ? unreadable(reader, content)
      : loadStateFile({ findings, expansions, given, inherited }, file, content);

  const parentSpec = heritage && specs.get(heritage.parent);
  if (parentSpec) takeOver(spec, parentSpec, heritage.sections);
  if (skipped) for (const name of ['releases', 'helmfiles']) spec.lists.delete(name);
  for (const name of skipped ? [] : ['releases', 'helmfiles', 'bases']) {
    const hidden = hiddenIn(spec, name);
    if (hidden) findings.gap(hidden);
  }

  const values = mergedValues(lastScope);
  const overrides = overridesOf(findings, spec, skipped === undefined);
  const repositories = listIn(spec, 'repositories').map(readRepository);
  const includes = readIncludes(findings, spec, expansions);
  const inheritance = new Inheritance(findings, spec);
  const lock = new Lock(
    findings,
    file,
    writtenValue(spec.fields.get('lockFilePath')),
    repositories,
  );
  const releases = buildReleases(
    spec,
    scope,
    values,
    { findings, inheritance, lock, uncertain, ...overrides },
    key,
  );

  const references = uniqueBy(findings.references, ({ path }) => path.node);
  const state: State = {
    key,
    file,
    folder: findings.folder,
    cwd,
    skipped,
    incomplete: findings.incomplete || spec.hidden.has('repositories'),
    parts: findings.parts,
    bases: references.filter(({ role }) => role === 'base'),
    environment: scope.name,
    environments: spec.environments,
    scope,
    values,
    givenValues: given && mergedValues(given),
    valuesPaths: references.filter(({ role }) => role !== 'base' && role !== 'helmfile'),
    valuesFiles: uniqueBy(findings.valuesFiles, ({ span }) => span.file),
    fields: spec.fields,
    helmDefaults: spec.helmDefaults.fields,
    helmArgs: writtenItems(listIn(spec.helmDefaults, 'args')).map(({ value }) => value),
    syncArgs: writtenItems(listIn(spec.helmDefaults, 'syncArgs')).map(({ value }) => value),
    namespace: overrides.namespace.value,
    kubeContext: overrides.kubeContext.value,
    commonLabels: commonLabelsOf(spec),
    templates: inheritance.templates,
    defaultInherit: inheritance.defaults,
    repositories,
    hooks: readHooks(listIn(spec, 'hooks')),
    includes,
    releases,
    lockFile: lock.file,
    lostOverrides: findings.lostOverrides,
    faults: findings.faults,
    gaps: findings.gaps,
  };
  specs.set(state, spec);
  return state;
}

type Shared = Pick<
  Surroundings,
  'findings' | 'inheritance' | 'lock' | 'uncertain' | 'namespace' | 'kubeContext'
>;

function buildReleases(
  spec: Spec,
  scope: Scope,
  values: ValueMap,
  shared: Shared,
  stateKey: string,
): Release[] {
  const { findings } = shared;
  const items = listIn(spec, 'releases');
  if (items.length === 0) return [];
  const { kubeContext: flag } = findings.reader.settings;
  const overrides = {
    namespace: rawText(shared.namespace),
    kubeContext: rawText(shared.kubeContext),
    chart: textOf(spec.fields.get('chart')?.value) ?? '',
  };
  const defaultContext = spec.helmDefaults.fields.get('kubeContext');
  const counts = new Map<string, number>();
  const surroundings: Surroundings = {
    ...shared,
    renderer: new FieldRenderer(findings, scope, values, overrides),
    commonLabels: spec.commonLabels,
    hiddenLabels: spec.hidden.get('commonLabels'),
    defaultContext: flag
      ? effective(flag)
      : effective(
          textOf(defaultContext?.value) ?? spec.hidden.get('helmDefaults')?.placeholder(),
          defaultContext,
        ),
    environmentContext: spec.environments.get(scope.name)?.kubeContext ?? unset,
    keyFor: (id) => numbered(counts, `${stateKey}:${id}`),
  };

  const unresolved: Unresolved[] = [];
  let isComplete = !hiddenIn(spec, 'releases');
  for (const node of items) {
    const hidden = hidingOf(node, anyKey);
    const build = () => buildRelease(surroundings, node);
    if (node.kind !== 'map') {
      if (hidden) findings.gap(hidden);
      isComplete &&= !hidden;
    } else if (hidden?.reason === reasons.fault) unresolved.push(findings.ignoring(build));
    else unresolved.push(findings.under(presenceOf(node), build));
  }
  resolveNeeds(findings, unresolved, isComplete);
  return unresolved.map(({ release }) => release);
}

/** The name itself the first time, and then with `#2`, `#3` and so on. */
export function numbered(counts: Map<string, number>, name: string): string {
  const count = (counts.get(name) ?? 0) + 1;
  counts.set(name, count);
  return count === 1 ? name : `${name}#${count}`;
}

function overridesOf(findings: Findings, spec: Spec, applies: boolean) {
  const read = (key: 'namespace' | 'kubeContext'): Effective => {
    const flag = findings.reader.settings[key];
    const entry = spec.fields.get(key);
    const written = writtenValue(entry);
    if (applies && flag && entry && written?.value && !written.unknown) {
      findings.report(entry.key.origin, { kind: 'flag-conflict', key });
    }
    return flag ? { value: flag } : (written ?? unset);
  };
  return { namespace: read('namespace'), kubeContext: read('kubeContext') };
}

function unreadable(reader: Reader, unknown: Unknown): Loaded {
  const spec = emptySpec();
  spec.hidden.set(anyKey, unknown);
  const scope = emptyScope(reader.settings.environment);
  return { spec, scope, lastScope: scope };
}

function readRepository(node: YamlNode): Repository {
  const oci = readBool(entryOf(node, 'oci')?.value) ?? false;
  const hidden = hidingOf(node, 'name');
  const name = fieldOf(node, 'name') ?? (hidden && new WrittenText(hidden.placeholder(), node));
  return { node, name, url: fieldOf(node, 'url'), oci };
}

function commonLabelsOf(spec: Spec): Map<string, Written<string>> {
  const known = [...spec.commonLabels].filter(([key]) => !unknownInText(key));
  return new Map(
    known.map(([name, { key, value }]) => [name, new WrittenText(textOf(value) ?? '', value, key)]),
  );
}

/** Keeps the last of each. */
function uniqueBy<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}
