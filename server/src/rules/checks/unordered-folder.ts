// The rule `unordered-folder`, with its explanation, its example and its check.
import { helmfileHas } from '../../../../common/src/capabilities';
import type { Visit } from '../../state';
import { nameOf } from '../../text/paths';
import { entryOf } from '../../yaml';
import type { RuleContext } from '../core/context';
import type { RuleFinding, Rule } from '../core/rule';
import { quote } from '../core/wording';

export const unorderedFolder: Rule = {
  code: 'unordered-folder',
  severity: 'hint',
  isOffByDefault: true,
  summary: 'The files of a folder are numbered, but helmfile runs them all at once.',
  explanation: `Since helmfile 1.2 the files of \`helmfile.d\`, or of a folder under \`helmfiles\`, run
in parallel, and \`--concurrency\` limits each of them apart. For an order, pass
\`--sequential-helmfiles\`, or list the files or a glob under \`helmfiles\`. The rule is off until you
give it a level, since the files cannot show whether you pass that flag.`,
  example: {
    'helmfile.yaml': `helmfiles:
  - stages
`,
    'stages/1-data.yaml': `releases:
  - name: db
    chart: ../chart
`,
    'stages/2-apps.yaml': `releases:
  - name: web
    chart: ../chart
`,
  },
  *check(context) {
    if (!helmfileHas(context.load.options.helmfileVersion, 'parallelFolders')) return;
    yield* checkFolder(context, context.load.roots);
    for (const { state, children } of context.visits) {
      for (const include of state.includes) {
        const isFromFolder = (child: Visit) =>
          child.include === include && !include.reference.files.includes(child.state.file);
        yield* checkFolder(context, children.filter(isFromFolder));
      }
    }
  },
};

function* checkFolder(context: RuleContext, visits: readonly Visit[]): Iterable<RuleFinding> {
  const numberOf = ({ state }: Visit) => /^\d+/.exec(nameOf(state.file))?.[0];
  const [first, ...others] = visits.filter(
    (visit) => numberOf(visit) && visit.state.releases.length > 0,
  );
  const second = first && others.find((visit) => numberOf(visit) !== numberOf(first));
  if (!first || !second) return;
  const documents = second.state.parts.flatMap((part) => (part.base ? [] : part.documents));
  const span =
    second.include?.reference.path.origin ??
    documents.map((document) => entryOf(document, 'releases')).findLast(Boolean)?.key.origin;
  if (!span) return;
  const [earlier, later] = [first, second].map(({ state }) => quote(context.nameOf(state.file)));
  yield {
    span,
    message: `helmfile runs the files of a folder all at once, so ${later} does not wait for ${earlier} unless you pass \`--sequential-helmfiles\`.`,
  };
}
