// The rule `duplicate-release`, with its explanation, its example and its check.
import { cached } from '../../../../common/src/collections';
import type { LoadedRelease } from '../../state';
import type { RuleContext, ReleaseInState } from '../core/context';
import type { RuleFinding, Rule } from '../core/rule';
import { quote } from '../core/wording';

export const duplicateRelease: Rule = {
  code: 'duplicate-release',
  severity: 'error',
  summary: 'Two releases have the same context, namespace and name.',
  explanation: `Helm sees one release where these three agree, and helmfile refuses twins in one state
file. It is a warning where a label tells them apart, so that \`-l\` can pick one, and where a
\`condition\` or a selector keeps any sync from taking both. So it is where they sit in different files:
helmfile then deploys both, and the later overwrites the earlier.`,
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
  const clashes = clashesAmong(context.selected);
  for (const { fault } of faults) {
    const { release } = fault;
    // A missing name is reported by `invalid-name`.
    if (!release.name.value) continue;
    const { rival, label } = clashes.get(release) ?? {};
    let advice = 'No sync takes both, but `helmfile list` and `destroy` can trip over the pair.';
    if (label) advice = `helmfile fails unless \`-l\` picks one, as by the label ${quote(label)}.`;
    else if (rival) advice = 'Give one another name or namespace, or remove it.';
    yield {
      span: fault.origin,
      severity: rival && !label ? 'error' : 'warning',
      subject: release.id,
      message: `The release ${quote(release.id)} is declared twice. ${advice}`,
      related: [
        { span: (rival ?? fault.first).declaration, message: 'It is first declared here.' },
      ],
    };
  }
}

interface Clash {
  readonly rival: LoadedRelease;
  /** Set where labels tell the release from all its earlier twins. */
  readonly label?: string | undefined;
}

/** The releases that a run without `-l` would take along with an earlier twin. */
function clashesAmong(selected: readonly ReleaseInState[]): Map<LoadedRelease, Clash> {
  const clashes = new Map<LoadedRelease, Clash>();
  const firsts = new Map<string, LoadedRelease>();
  const firstOf = (identity: string, release: LoadedRelease) =>
    cached(firsts, identity, () => release);
  for (const { release, visit } of selected) {
    const identity = `${visit.state.key}\n${release.id}`;
    // Where a `helmfiles` item has selectors of its own, `-l` has no say.
    const labels = visit.selectors ? [] : labelsOf(release);
    const first = firstOf(identity, release);
    const alike = firstOf(`${identity}\n${JSON.stringify(labels)}`, release);
    if (alike !== release) clashes.set(release, { rival: alike });
    else if (first !== release) {
      const label = [...labels, ...labelsOf(first)].find(
        ([key]) => first.labels.get(key)?.value !== release.labels.get(key)?.value,
      );
      clashes.set(release, { rival: first, label: label?.[0] });
    }
  }
  return clashes;
}

/** Twins that differ only in the built-in `chart` are a slip of copying, and not a choice. */
function labelsOf({ labels }: LoadedRelease): [key: string, value: string][] {
  return [...labels]
    .filter(([, { from }]) => from !== 'built-in')
    .map(([key, { value }]): [string, string] => [key, value])
    .sort();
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
