// Says why a template does not see a state value that is there in the end.
import { isWithin } from '../../../../common/src/capabilities';
import type { Part, PathReference, State } from '../../state';
import { recordAt } from '../../state/schema';
import type { Origin, Span } from '../../text/spans';
import type { FaultOf, RuleContext } from '../core/context';
import { quote } from '../core/wording';
import { contains } from './missing-values';

/** Where a state file or a base brings in a place, be that written there or in a file of values. */
interface Mention {
  readonly span: Span;
  readonly part: Part;
  /** The item that names the file of values. */
  readonly reference: PathReference | undefined;
}

/** `setAt` is the key that sets the value, if it is written anywhere. */
export function whyTooLate(
  context: RuleContext,
  state: State,
  { origin, use }: FaultOf<'template'>,
  setAt: Span | undefined,
): string {
  const [reader, setter] = [origin, setAt].map((place) => place && mentionOf(state, place));
  const isValuesTemplate = use === 'state-values';
  if (isValuesTemplate && (!reader || reader.reference?.role === 'helmfile-values'))
    return 'The state file has it, but a template under `helmfiles` or on the command line is rendered without any state values.';
  if (isValuesTemplate && !state.scope.has.valuesTemplatesSeeValues)
    return 'In this helmfile, `.Values` is empty in a template of state values.';
  if (!reader || !setter || !setAt) return 'It is set too late: after this template is rendered.';

  const setIn = quote(context.nameOf(setAt.file));
  if (reader.part === setter.part)
    return isValuesTemplate
      ? amongValues(context, state, { reader, setter, setIn, isOwn: setAt.file === origin.file })
      : inOnePart(context, reader, setter);
  const [readerHome, setterHome] = [reader, setter].map(({ part }) =>
    part.base ? partAt(state, part.base) : part,
  );
  const isInOneFile = reader.part.span.file === setter.part.span.file;
  if (readerHome !== setterHome || isInOneFile)
    return `It is set too late: ${setIn} sets it in a part that is read after this one. Move that above this part.`;
  if (!reader.part.base)
    return `It is set too late: ${setIn} sets it through the \`bases\` of this same part, which are read too late for it. Put \`---\` after \`bases\`.`;
  return setter.part.base
    ? `${setIn} sets it, but the bases of one part do not see each other's values. Name them in two \`bases\` lists, with \`---\` between.`
    : `It is set too late: ${setIn} sets it in the part that names this base, and bases are read first. Put \`---\` between the values and \`bases\`, with the values above.`;
}

function inOnePart(context: RuleContext, reader: Mention, setter: Mention): string {
  const { file, start } = setter.span;
  if (start > reader.span.start)
    return 'It is set too late: further down in this same part, which is rendered before its values are read. Move them up, and put `---` after them.';
  const [line] = /^---.+/m.exec(context.textOf(file).slice(start, reader.span.start)) ?? [];
  return line
    ? `It is set in an earlier document, but ${quote(line)} does not start a new part, so both are rendered at once. Leave nothing on that line but \`---\`, not even a space.`
    : 'It is set too late: in this same part, which is rendered before its values are read. Put `---` between the two.';
}

function amongValues(
  context: RuleContext,
  state: State,
  found: { reader: Mention; setter: Mention; setIn: string; isOwn: boolean },
): string {
  const { reader, setter, setIn, isOwn } = found;
  if (isOwn)
    return 'This file sets it, but a template cannot read its own output. Keep the value in a variable.';
  const remedy = 'List this file in a new part, after `---`';
  if (setter.reference?.role === 'environment-secrets')
    return `${setIn} has it, but secrets are merged in after the values of their part are rendered. ${remedy}.`;
  const environment = state.environments.get(state.environment);
  const isInList = environment?.values.some((entry) =>
    contains((entry.kind === 'path' ? entry.path.node : entry.node).origin, setter.span),
  );
  const key = recordAt(['environments', state.environment])?.keys.get('mergeStrategy');
  const mayFallBack =
    isInList &&
    reader.reference?.role === 'environment-values' &&
    setter.span.start < reader.span.start &&
    key &&
    isWithin(context.load.options.helmfileVersion, key);
  const other = mayFallBack
    ? ', or use `mergeStrategy: fallback`, under which earlier items are seen and win'
    : '';
  return `${setIn} sets it, but the values files of one part are rendered apart, and do not see each other. ${remedy}${other}.`;
}

function mentionOf(state: State, origin: Origin): Mention | undefined {
  // A fault in a partial or in a file that `tpl` renders belongs to the template that called it.
  for (const place of [origin, ...(origin.via ?? []).map(({ span }) => span)]) {
    const reference = state.valuesPaths.find(({ files }) => files.includes(place.file));
    const span = reference?.path.origin ?? place;
    const part = partAt(state, span);
    if (part) return { span, part, reference };
  }
  return undefined;
}

function partAt({ parts }: State, place: Span): Part | undefined {
  return parts.find(({ span }) => contains(span, place));
}
