// Says how to write a field of another release at the cursor, so that it is right in every
// environment and not only in the selected one.
import { cached } from '../../../../common/src/collections';
import { templateOf, type Destination } from '../../rules';
import type { Effective } from '../../state';
import { placeKey, spanIn, type Range } from '../../text/spans';
import { syntaxIn, type Document } from '../documents/document';
import { textAt, unquoted } from '../documents/places';
import { isSecretField } from '../documents/secrets';
import { statesOf, type LoadedState } from '../documents/usages';

export function destinationAt(document: Document, range: Range): Destination {
  return { span: spanIn(document, range), textOf: (file) => document.snapshot.text(file) ?? '' };
}

/** The value, where it may be shown. */
export function shownValue(field: Effective, key = ''): string | undefined {
  return field.unknown || isSecretField(field, key) ? undefined : field.value;
}

/**
 * Gives a function that spells a field. One whose template cannot be copied, as in a loop, is
 * written out only if it comes to the same in every environment.
 */
export function spellerAt(document: Document, range: Range) {
  const { snapshot } = document;
  const destination = destinationAt(document, range);
  const templates = new Map<string, string | undefined>();
  let values: Set<string>[] | undefined;
  const isEverywhere = (value: string) => {
    values ??= valuesByLoad(statesOf(document, 'all'));
    return values.every((own) => own.has(value));
  };
  return (field: Effective, key = ''): string | undefined => {
    const { origin } = field;
    if (!origin || syntaxIn(snapshot, origin.file).actions.length === 0)
      return shownValue(field, key);
    const template = cached(templates, placeKey(origin), () => templateOf(field, destination));
    const value = shownValue(field, key);
    if (template !== undefined || value === undefined) return template;
    const isFixed = textAt(snapshot, unquoted(snapshot, origin)) === value;
    return isFixed || isEverywhere(value) ? value : undefined;
  };
}

/** For each load, what the names, namespaces, contexts and labels of its releases come to. */
function valuesByLoad(states: readonly LoadedState[]): Set<string>[] {
  const byLoad = new Map<unknown, Set<string>>();
  for (const { load, state } of states) {
    const releases = load.visits.flatMap((visit) => visit.state.releases);
    if (state.skipped || byLoad.has(load)) continue;
    const fields = releases.flatMap(({ idContext, labels, name, namespace }) => [
      ...[idContext, name, namespace],
      ...labels.values(),
    ]);
    byLoad.set(load, new Set(fields.map(({ value }) => value)));
  }
  return [...byLoad.values()];
}
