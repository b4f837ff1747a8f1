// The known remedies for a field that helmfile's templates do not have, such as `.Files`, or do not
// have in this place, such as `.Release`.
import { enclosing, isAt, lastNodeBefore, pathOf, syntaxOf } from '../../syntax';
import { lineAt } from '../../text/lines';
import type { Span } from '../../text/spans';
import type { FaultOf, RuleContext } from '../core/context';
import type { Fix } from '../core/diagnostic';
import type { RuleFinding } from '../core/rule';
import { quote } from '../core/wording';
import { edit } from '../fixes/edits';
import { lateFields } from '../fixes/escape';
import { escapeForeign } from '../fixes/foreign';
import { lateReadFixes, renderedAgain } from '../fixes/late-read';
import { escapeExample, isCommented } from './templates';

type Advice = Pick<RuleFinding, 'message' | 'fixes'>;

const helmObjects =
  /^(?:Chart\.\w+|Capabilities|Template|Subcharts|Release\.(?:Service|Revision|IsInstall|IsUpgrade))\b/;

/** `siblings` are the fields that are there in place of `name`. */
export function knownRemedy(
  context: RuleContext,
  fault: FaultOf<'template'>,
  { name, siblings }: { name: string; siblings: readonly string[] },
): Advice | undefined {
  const { origin: span } = fault;
  const chain = chainAround(context, span);
  const replace = (from: string, to: string): Fix | undefined =>
    chain.text.startsWith(from)
      ? {
          title: `Change to ${quote(to)}`,
          edits: [edit(span.file, chain.start, chain.start + from.length, to)],
        }
      : undefined;
  const root = chain.text.startsWith('$') ? '$' : '';
  const isOnRoot = siblings.includes('Environment');

  if (name === 'Secrets' && (isOnRoot || siblings.includes('Defaults'))) {
    const written = isOnRoot ? '.Secrets' : '.Environment.Secrets';
    return {
      message: `There is no ${quote(written)}: an environment's secrets are merged into its values. Read them from \`.Values\`.`,
      fixes: () => [replace(root + written, `${root}.Values`)],
    };
  }
  if (name === 'Files' && isOnRoot) {
    const isGet = /^\$?\.Files\.Get$/.test(chain.text);
    const others = isGet ? '' : ', and list a folder with `readDir`';
    return {
      message: `\`.Files\` exists only in a chart's templates. Here, read a file with \`readFile "path"\`${others}.`,
      fixes: () => [isGet ? replace(chain.text, 'readFile') : escapeForeign(context, span)],
    };
  }
  const [object] = helmObjects.exec(chain.text.replace(/^\$?\./, '')) ?? [];
  if (object) {
    const instead = object === 'Chart.Version' ? ' The release has `.Release.ChartVersion`.' : '';
    return {
      message: `${quote(`.${object}`)} exists only in a chart's templates.${instead} If the chart is to render this, escape it, as in ${escapeExample}.`,
      fixes: () => [escapeForeign(context, span)],
    };
  }
  return isOnRoot && lateFields.has(name) ? lateRead(context, fault, name) : undefined;
}

/** The whole chain that a field is a part of, such as `$.Files.Get`. */
export function chainAround(context: RuleContext, { file, start }: Span) {
  const text = context.textOf(file);
  const before = /\$?(?:\.\w+)*\.$/.exec(text.slice(Math.max(0, start - 200), start))?.[0] ?? '';
  const after = /^\w*(?:\.\w+)*/.exec(text.slice(start, start + 200))?.[0] ?? '';
  return { start: start - before.length, text: before + after, rest: after.split('.').slice(1) };
}

function lateRead(
  context: RuleContext,
  { origin: span, use }: FaultOf<'template'>,
  name: string,
): Advice | undefined {
  const field = quote(`.${name}`);
  const place = use === 'state' ? placeOf(context, span) : undefined;
  const isInHook = place === 'release-hook' || place === 'top-level-hook';
  const early = `${field} does not exist yet when the state file is rendered.`;
  const fixes = () => lateReadFixes(context, span);
  if (name === 'HelmfileCommand' || name === 'Event') {
    return isInHook
      ? {
          message: `${early} Escape the action, so that it is rendered when the hook fires.`,
          fixes,
        }
      : { message: `${field} exists only in the \`command\` and \`args\` of a hook.` };
  }
  if (use === 'state-values') {
    return {
      message: `${field} does not exist in state values, which are read before any release. If the file is for a chart, list it under the release's \`values\`.`,
    };
  }
  if (use !== 'state') return undefined;
  if (isCommented(context, span)) return { message: early };
  if (name === 'KubeContext' && (isInHook || place === 'once'))
    return { message: `${early} The environment's context is \`.Environment.KubeContext\`.` };
  switch (place) {
    case 'top-level-hook':
      return { message: `${field} does not exist in a top-level hook, which has no release.` };
    case 'values':
    case 'set':
      return {
        message: `${early} What is written under \`${place}\` is never rendered again, so move it to \`${place}Template\`, and escape it there.`,
        fixes,
      };
    case 'once':
      return {
        message: `${early} This place is never rendered again. Only the texts in a release's name, namespace, chart, version, labels, needs, hooks, values paths, \`valuesTemplate\` and \`setTemplate\` are.`,
      };
    default:
      return {
        message: `${early} Escape the action, so that it is rendered later, for each release.`,
        fixes,
      };
  }
}

/** What becomes of the text at a place of a state file after the first render. */
function placeOf(context: RuleContext, { file, start }: Span) {
  const { parts, text } = syntaxOf(file, context.textOf(file));
  const node = lastNodeBefore(parts, start);
  // In a partial, only the caller knows the place.
  if (file.endsWith('.tpl')) return 'again';
  // Only the text of a value is rendered again, so an `if` around whole entries never is.
  const isControl = /^\s*\{\{-?\s*(if|else|range|with|\$\w+ *:?=)[^}]*\}\}\s*$/.test(
    lineAt(text, start),
  );
  if (isControl && node?.style !== '|') return 'once';
  const under = (...patterns: string[]) => enclosing(node, (n) => isAt(pathOf(n), ...patterns));
  if (under('hooks')) return 'top-level-hook';
  if (under('releases|templates.*.hooks')) return 'release-hook';
  if (under('releases|templates.*.set')) return 'set';
  const item = under('releases|templates.*.values.*');
  if (item) return item.value ? 'again' : 'values';
  return under(...renderedAgain) ? 'again' : 'once';
}
