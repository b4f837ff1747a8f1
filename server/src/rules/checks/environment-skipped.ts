// The rule `environment-skipped`, with its explanation, its example and its check.
import { load, type Visit } from '../../state';
import type { Span } from '../../text/spans';
import { declaresReleases, visitsBelow } from '../analysis/family';
import { sourceOf, type RuleContext } from '../core/context';
import type { Rule, RuleFinding } from '../core/rule';
import { quote } from '../core/wording';

export const environmentSkipped: Rule = {
  code: 'environment-skipped',
  severity: 'warning',
  summary: 'A state file is left out of an environment that its includer or its sub-helmfile has.',
  explanation: `helmfile skips a state file that does not declare the chosen environment, with all its
sub-helmfiles, and says nothing. The name must be in the file's first \`environments\`; an empty
entry is enough. A file with no \`environments\` loads only in \`default\`, or when its \`helmfiles\`
item hands it \`values\`. So an environment that only a sub-helmfile declares is never reached.`,
  example: {
    'helmfile.yaml': `environments:
  production: {}
helmfiles:
  - apps.yaml
`,
    'apps.yaml': `releases:
  - name: web
    chart: ./chart
`,
  },
  *check(context) {
    const { environment, visits, roots } = context.load;
    for (const root of roots) yield* declaredOnlyBelow(context, root);
    // A file of a folder that declares the environment and deploys nothing does so for the others.
    const isForFolder = roots.some(
      ({ state }) =>
        state.environments.has(environment) &&
        !state.skipped &&
        state.includes.length === 0 &&
        !declaresReleases(context, state),
    );
    for (const { state, include } of visits) {
      if (!state.skipped) continue;
      if (
        !include &&
        !(isForFolder && state.skipped.reason === 'no-environments') &&
        !isDeclaredLater(context, state.skipped.origin)
      )
        continue;
      const cause =
        state.skipped.reason === 'no-environments'
          ? 'it declares no `environments`'
          : 'its first `environments` lacks that name';
      yield {
        span: state.skipped.origin,
        subject: environment,
        message: `helmfile silently leaves this file out of the environment ${quote(environment)}, because ${cause}. Declare the environment here.`,
        related: include && [
          { span: include.reference.path.origin, message: 'The file is included here.' },
        ],
      };
    }
  },
};

/**
 * Whether a later `environments` declares the chosen one. Loading stops at the first, so a later
 * one is only in the text.
 */
function isDeclaredLater(context: RuleContext, first: Span): boolean {
  const [, ...later] = context
    .textOf(first.file)
    .slice(first.end)
    .split(/^environments:/m);
  const key = `${context.load.environment}:`;
  return later.some((text) => text.split('\n').some((line) => line.trimStart().startsWith(key)));
}

/** The environments of sub-helmfiles in which helmfile skips the entry file, and so them too. */
function* declaredOnlyBelow(context: RuleContext, root: Visit): Iterable<RuleFinding> {
  const { state } = root;
  const rootIn = (environment: string) =>
    load({ ...context.load.options, environment }).roots.find(
      (other) => other.state.key === state.key,
    );
  // A skipped file has no sub-helmfiles, so they are looked for in an environment that it has.
  const [declared = 'default'] = state.environments.keys();
  const loaded = state.skipped ? rootIn(declared) : root;
  if (!loaded || loaded.children.length === 0 || takesAnyName(context, loaded)) return;

  const isSkipped = new Map<string, boolean>();
  for (const below of visitsBelow(loaded)) {
    for (const [name, environment] of below.state.environments) {
      if (state.skipped ? name !== state.environment : state.environments.has(name)) continue;
      if (name === 'default' || isSkipped.has(name) || isSkipped.size >= mostEnvironments) continue;
      isSkipped.set(name, rootIn(name)?.state.skipped !== undefined);
      if (!isSkipped.get(name)) continue;
      yield {
        span: environment.name.origin,
        subject: name,
        message: `${quote(`helmfile -e ${name}`)} never gets here: it silently skips ${quote(context.nameOf(state.file))}, which does not declare that environment, with all its sub-helmfiles. Declare it there too.`,
        related: below.include && [
          { span: below.include.reference.path.origin, message: 'The file is included here.' },
        ],
      };
    }
  }
}

/** Each name that is tried costs a load. */
const mostEnvironments = 8;

function takesAnyName(context: RuleContext, { state }: Visit): boolean {
  return [...state.environments.values()].some(({ name }) =>
    /\.Environment\.Name/.test(sourceOf(context, name.origin)),
  );
}
