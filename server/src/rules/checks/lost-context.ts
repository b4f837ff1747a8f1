// The rule `lost-context`, with its explanation, its example and its check.
import { fieldOf, writtenValue, type State, type Visit, type Written } from '../../state';
import { entryOf } from '../../yaml';
import { visitsAbove, visitsBelow } from '../analysis/family';
import type { ReleaseInState, RuleContext } from '../core/context';
import type { Rule, RuleFinding } from '../core/rule';
import { quote, quoteAll } from '../core/wording';

export const lostContext: Rule = {
  code: 'lost-context',
  severity: 'warning',
  summary:
    'A `kubeContext` does not reach some releases, which go to whichever cluster is current.',
  explanation: `A context counts only in the state file that has it, be it at the top level, in
\`helmDefaults\` or in an environment. It passes neither to a sub-helmfile, nor back from one, nor to the
other files of a folder. A later part that declares the environment again also drops it. Put the context in
a base that every file names under \`bases\`, or run with \`--kube-context\`.`,
  example: {
    'helmfile.yaml': `helmDefaults:
  kubeContext: production
helmfiles:
  - apps.yaml
`,
    'apps.yaml': `releases:
  - name: web
    chart: ./chart
`,
  },
  *check(context) {
    const strays = new Map<Written<string>, { cause: Cause; releases: ReleaseInState[] }>();
    const meant = new Map<Visit, Meant | undefined>();
    const contexts = new Map(context.visits.map((visit) => [visit, contextOf(visit.state)]));
    for (const inState of context.selected) {
      const { release, visit } = inState;
      if (release.kubeContext.value || visit.state.incomplete) continue;
      if (!meant.has(visit)) meant.set(visit, meantFor(visit, contexts));
      const { written, cause } = meant.get(visit) ?? {};
      if (!written || !cause) continue;
      const group = strays.get(written) ?? { cause, releases: [] };
      strays.set(written, group);
      group.releases.push(inState);
    }
    for (const [written, { cause, releases }] of strays)
      yield describe(context, written, cause, releases);
  },
};

const causes = {
  redeclared: 'a later part declares the environment again without it',
  above: 'a context does not pass to sub-helmfiles',
  below: 'a context does not pass from a sub-helmfile to the file that includes it',
  beside: 'a context does not pass from one state file to the next',
};

type Cause = keyof typeof causes;

interface Meant {
  readonly written: Written<string>;
  readonly cause: Cause;
}

/** The context that the author most likely takes to hold for a file that has none. */
function meantFor(
  visit: Visit,
  contexts: ReadonlyMap<Visit, Written<string> | undefined>,
): Meant | undefined {
  const earlier = contextOfEarlierPart(visit.state);
  if (earlier) return { written: earlier, cause: 'redeclared' };
  const above = visitsAbove(visit).flatMap((other) => contexts.get(other) ?? [])[0];
  if (above) return { written: above, cause: 'above' };

  // Files with contexts that differ deploy to several clusters on purpose.
  const others = [...contexts].flatMap(([owner, written]) => (written ? { owner, written } : []));
  const [first] = others;
  if (!first || others.some(({ written }) => written.value !== first.written.value))
    return undefined;
  const cause = visitsBelow(visit).includes(first.owner) ? 'below' : 'beside';
  return { written: first.written, cause };
}

/** The context of the releases of a state that name none. */
function contextOf({ fields, helmDefaults, environments, environment }: State) {
  return [
    writtenValue(fields.get('kubeContext')),
    writtenValue(helmDefaults.get('kubeContext')),
    environments.get(environment)?.kubeContext,
  ].find((written) => written?.value);
}

function contextOfEarlierPart({ parts, environment }: State): Written<string> | undefined {
  return parts
    .flatMap(({ documents }) => documents)
    .flatMap((document) => entryOf(entryOf(document, 'environments')?.value, environment) ?? [])
    .map(({ value }) => fieldOf(value, 'kubeContext'))
    .findLast((written) => written?.value);
}

function describe(
  context: RuleContext,
  written: Written<string>,
  cause: Cause,
  releases: readonly ReleaseInState[],
): RuleFinding {
  const files = new Set(releases.map(({ visit }) => context.nameOf(visit.state.file)));
  const advice =
    cause === 'redeclared' ? 'Repeat it in that part.' : 'Set it there too, as through a base.';
  return {
    span: written.origin,
    message: `Releases of ${quoteAll(files, 'and', 3)} go to whichever cluster is current, because ${causes[cause]}. ${advice}`,
    related: releases.slice(0, 5).map(({ release }) => ({
      span: release.declaration,
      message: `${quote(release.name.value)} has no context.`,
    })),
  };
}
