// The fix that points an item of `needs` at another release.
import { hasAction } from '../../syntax';
import type { Span } from '../../text/spans';
import type { RuleContext } from '../core/context';
import type { Fix } from '../core/diagnostic';
import { quote } from '../core/wording';
import { isRenderedState } from './edits';
import { scalarAtOrigin } from './scalars';
import { asScalar } from './spelling';

/** Replaces the whole item, which may be a template itself. */
export function needCorrection(context: RuleContext, origin: Span, need: string): Fix | undefined {
  const { file } = origin;
  const scalar = scalarAtOrigin(origin, context.textOf(file));
  if (!scalar || scalar.key !== undefined) return undefined;
  const span = { file, start: scalar.start, end: scalar.end };
  const destination = { span, textOf: (path: string) => context.textOf(path) };
  const text = asScalar(need, destination, isRenderedState(context, file));
  if (text === undefined || (!hasAction(need) && /^\s|[\n"'#]|: /.test(need))) return undefined;
  return { title: `Change to ${quote(need)}`, edits: [{ span, text }] };
}
