// The rule `unknown-repository`, with its explanation, its example and its check.
import type { Repository, Visit } from '../../state';
import type { RuleContext, ReleaseInState } from '../core/context';
import type { RuleFinding, Rule } from '../core/rule';
import { didYouMean, nearest, quote } from '../core/wording';
import { correction, sliceSpan } from '../fixes/edits';

export const unknownRepository: Rule = {
  code: 'unknown-repository',
  severity: 'warning',
  summary: "A chart's repository is not declared.",
  explanation: `\`repository/chart\` works only where someone has run \`helm repo add\` by hand, unless
\`repositories\` declares the name. A sub-helmfile is synced before the file that includes it, so that
file's repositories come too late. For a local chart, start the path with \`./\`.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: acme/web
`,
  },
  *check(context) {
    const known = knownRepositories(context);
    for (const inState of context.deployed) {
      const { release, visit } = inState;
      const prefix = /^([\w][\w.-]*)\/[^/:@]+(\/[^/:@]+)?$/.exec(release.chart.value)?.[1];
      const names = known.get(visit);
      if (!prefix || release.chart.unknown || !names || names.has(prefix)) continue;
      if (!visit.state.fields.has('chart') && !context.localChartOf(inState))
        yield describe(context, inState, prefix, names);
    }
  },
};

/**
 * The repositories that Helm knows when each state is synced, which include what earlier states
 * added. A state is left out where an unknown may hide more.
 */
function knownRepositories({ visits }: RuleContext): Map<Visit, Set<string>> {
  const known = new Map<Visit, Set<string>>();
  const added = new Set<string>();
  for (const visit of visits) {
    const { repositories, incomplete } = visit.state;
    if (incomplete || repositories.some(({ name }) => !name || name.unknown)) break;
    known.set(visit, new Set([...added, ...repositories.map(nameOf)]));
    // An OCI registry is only logged in to, and its name means nothing to another file.
    for (const repository of repositories) if (!repository.oci) added.add(nameOf(repository));
  }
  return known;
}

function nameOf({ name }: Repository): string {
  return name?.value ?? '';
}

function describe(
  context: RuleContext,
  { release, visit }: ReleaseInState,
  prefix: string,
  names: Set<string>,
): RuleFinding {
  const { origin = release.declaration, value } = release.chart;
  const span = sliceSpan(context, { origin, value }, 0, prefix.length);
  const suggestion = nearest(prefix, names);
  const elsewhere = context.visits
    .flatMap(({ state }) => state.repositories)
    .find((each) => nameOf(each) === prefix)?.name;
  const isFolder = context.load.options.files.stat(`${visit.state.folder}/${value}`) === 'folder';
  let advice = didYouMean(suggestion) || ' Add it to `repositories`.';
  if (isFolder) advice = ` For the folder of that name, write ${quote(`./${value}`)}.`;
  else if (elsewhere)
    advice =
      ' Another state file declares it, which does not count here. Add it to `repositories`.';
  return {
    span,
    subject: prefix,
    message: `The repository ${quote(prefix)} is not declared, so this works only where Helm already knows it.${advice}`,
    related: elsewhere && [{ span: elsewhere.origin, message: 'The other file declares it here.' }],
    fixes: () => [
      isFolder
        ? correction(context, origin, value, `./${value}`)
        : correction(context, span, prefix, suggestion),
    ],
  };
}
