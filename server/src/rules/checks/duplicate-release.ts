// The rule `duplicate-release`, with its explanation, its example and its check.
import type { LoadedRelease } from '../../state';
import type { RuleContext, ReleaseInState } from '../core/context';
import type { RuleFinding, Rule } from '../core/rule';
import { quote } from '../core/wording';

export const duplicateRelease: Rule = {
  code: 'duplicate-release',
  severity: 'error',
  summary: 'Two releases have the same context, namespace and name.',
  explanation: `Helm sees one release where these three agree, and helmfile refuses twins in one state
file. It is a warning where a \`condition\` or a selector keeps any sync from taking both, and where
they sit in different files: helmfile then deploys both, and the later overwrites the earlier.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./chart
  - name: web
    chart: ./chart
`,
  },
  *check(context) {
    yield* withinFiles(context);
    yield* acrossFiles(context);
  },
};

function* withinFiles(context: RuleContext): Iterable<RuleFinding> {
  const faults = context.faultsOf('duplicate-release');
  if (faults.length === 0) return;
  const clashing = new Map<LoadedRelease, LoadedRelease>();
  const firsts = new Map<string, LoadedRelease>();
  for (const { release, visit } of context.selected) {
    const identity = `${visit.state.key}\n${release.id}`;
    const first = firsts.get(identity);
    if (first) clashing.set(release, first);
    else firsts.set(identity, release);
  }
  for (const { fault } of faults) {
    const { release } = fault;
    // A missing name is reported by `invalid-name`.
    if (!release.name.value) continue;
    const rival = clashing.get(release);
    const problem = `The release ${quote(release.id)} is declared twice.`;
    yield {
      span: fault.origin,
      severity: rival ? 'error' : 'warning',
      subject: release.id,
      message: rival
        ? `${problem} Give one another name or namespace, or remove it.`
        : `${problem} No sync takes both, but \`helmfile list\` and \`destroy\` can trip over the pair.`,
      related: [
        { span: (rival ?? fault.first).declaration, message: 'It is first declared here.' },
      ],
    };
  }
}

function* acrossFiles(context: RuleContext): Iterable<RuleFinding> {
  if (context.visits.length < 2) return;
  const firsts = new Map<string, ReleaseInState>();
  for (const inState of context.selected) {
    const { name, namespace, kubeContext, declaration, id } = inState.release;
    if (name.unknown || namespace.unknown || kubeContext.unknown || !name.value) continue;
    const identity = `${kubeContext.value}/${namespace.value}/${name.value}`;
    const first = firsts.get(identity);
    if (!first) firsts.set(identity, inState);
    // Uninstalling a release twice does no harm.
    if (
      !first ||
      first.visit === inState.visit ||
      !(first.release.installed || inState.release.installed)
    )
      continue;
    const other = first.visit.state.file;
    const where =
      other === inState.visit.state.file
        ? 'comes twice, because this file is included twice'
        : `is also declared in ${quote(context.nameOf(other))}`;
    yield {
      span: declaration,
      severity: 'warning',
      subject: id,
      message: `The release ${quote(id)} ${where}. helmfile acts on both, and the later undoes the earlier.`,
      related: [{ span: first.release.declaration, message: 'The other one is here.' }],
    };
  }
}
