// The rule `undefined-need`, with its explanation, its example and its check.
import { unknownText } from '../../../../common/src/protocol';
import { shortestNeed, type Effective, type LoadedRelease } from '../../state';
import { nameOf } from '../../text/paths';
import type { RuleContext, FaultOf, FaultWithOwner } from '../core/context';
import { severityOf, type Rule, type RuleFinding } from '../core/rule';
import { nearest, quote } from '../core/wording';
import { splitItem } from '../fixes/lists';
import { needCorrection } from '../fixes/needs';
import { needOf, templateOf } from '../fixes/spelling';

export const undefinedNeed: Rule = {
  code: 'undefined-need',
  severity: 'error',
  summary: 'An item of `needs` names no release of this state file.',
  explanation: `A bare name means a release in the same namespace and context. Write
\`namespace/name\` or \`context/namespace/name\` for any other. \`needs\` reaches only into the same
state file and its bases: order other files with \`helmfiles\`. \`helmfile list\` does not notice this
fault, and a sync fails on it whatever the selector. It is a warning in a file from which no run
installs anything: each release is disabled, not selected, or has \`installed: false\`.`,
  example: {
    'helmfile.yaml': `releases:
  - name: db
    namespace: data
    chart: ./chart
  - name: web
    namespace: shop
    chart: ./chart
    needs: [db]
`,
  },
  *check(context) {
    for (const [index, owned] of context.faultsOf('undefined-need').entries()) {
      const { origin, written } = owned.fault;
      const id = owned.fault.id.includes(unknownText) ? written : owned.fault.id;
      const isIdle = owned.visit && !context.candidatesIn(owned.visit).some(isInstalled);
      const help = index < mostSearches ? searchFor(context, owned) : undefined;
      yield {
        ...help,
        span: origin,
        severity: isIdle ? 'warning' : severityOf(owned.fault),
        subject: id,
        message: `This state file has no release ${quote(id)}. ${help?.message ?? 'Declare it, or remove the need.'}`,
      };
    }
  },
};

const isInstalled = ({ installed }: LoadedRelease) => installed;

/**
 * Only this many needs get a suggestion. Each search reads every release, and a change of namespace
 * can break a thousand needs at once.
 */
const mostSearches = 50;

function searchFor(
  context: RuleContext,
  { fault, visit }: FaultWithOwner<'undefined-need'>,
): Omit<RuleFinding, 'span'> | undefined {
  const { release, written, origin } = fault;
  const name = nameOf(written);
  const others = visit?.state.releases.filter((other) => other !== release) ?? [];
  const names = others.map((other) => other.name.value);
  const several = severalInOne(context, fault, names);
  if (several) return several;
  const named = (wanted: string | undefined) => {
    const matches = others.filter((other) => other.name.value === wanted);
    const closest = nearest(
      fault.id,
      matches.map(({ id }) => id),
    );
    return matches.find(({ id }) => id === closest) ?? matches[0];
  };
  const namesake = named(name);
  const otherStates = namesake ? [] : context.visits.filter((other) => other !== visit);
  const elsewhere = otherStates
    .flatMap(({ state }) => state.releases)
    .find((other) => other.name.value === name);
  if (elsewhere) {
    return {
      message: `${quote(elsewhere.id)} is in ${quote(context.nameOf(elsewhere.declaration.file))}, and \`needs\` cannot reach into another state file. Order the files under \`helmfiles\` instead.`,
      related: [{ span: elsewhere.declaration, message: 'It is declared here.' }],
    };
  }
  const target = namesake ?? named(nearest(name, names));
  if (!target) return undefined;
  const destination = { span: origin, textOf: (file: string) => context.textOf(file) };
  const spell = (field: Effective) => templateOf(field, destination) ?? field.value;
  const spelling = needOf(release, target, spell) ?? shortestNeed(release, target);
  return {
    message: `The nearest is ${quote(target.id)}.${explain(target, release, written, spelling)}`,
    related: [{ span: target.declaration, message: `${quote(target.id)} is declared here.` }],
    fixes: () => [
      dependsOn(target, release) ? undefined : needCorrection(context, origin, spelling),
    ],
  };
}

/** `- api, settings` is one string to YAML. */
function severalInOne(
  context: RuleContext,
  { origin, written }: FaultOf<'undefined-need'>,
  names: readonly string[],
): Omit<RuleFinding, 'span'> | undefined {
  const items = written.split(/\s*,\s*|\s+/);
  if (items.length < 2 || !items.every((item) => names.includes(nameOf(item)))) return undefined;
  return {
    message: 'Each need is an item of its own.',
    fixes: () => [splitItem(context, origin)],
  };
}

function explain(
  target: LoadedRelease,
  dependent: LoadedRelease,
  written: string,
  spelling: string,
): string {
  if (
    written.startsWith(`${target.kubeContext.value}/`) &&
    target.kubeContext.value &&
    !target.idContext.value
  ) {
    return ` A context that only the environment sets is no part of an id: write ${quote(spelling)}.`;
  }
  if (!written.includes('/') && target.namespace.value !== dependent.namespace.value) {
    return ` A bare name means this release's own namespace: write ${quote(spelling)}.`;
  }
  return spelling === target.id ? '' : ` Write ${quote(spelling)}.`;
}

/** Whether needing `release` would close a cycle. */
function dependsOn(release: LoadedRelease, dependency: LoadedRelease): boolean {
  const reached = new Set([release]);
  for (const { needs } of reached) {
    for (const { targets } of needs) targets.forEach((target) => reached.add(target));
  }
  return reached.has(dependency);
}
