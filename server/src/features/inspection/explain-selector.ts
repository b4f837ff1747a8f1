// Writes the document that explains why a selector matches each release or does not.
import type { SelectParams } from '../../../../common/src/protocol';
import {
  matchSelector,
  matchTerm,
  parseSelector,
  type SelectorTerm,
  type SelectorMatch,
} from '../../../../common/src/selectors';
import { selectReleases, type LoadedRelease, type Visit } from '../../state';
import type { Snapshot } from '../../workspace';
import { fileName, placeName } from '../documents/places';
import { shownField, shownName } from '../documents/secrets';

/** Plain text that says for every release why the selectors match it or do not. */
export function explainSelector(snapshot: Snapshot, params: SelectParams): string {
  const { selectors } = params;
  const entry = snapshot.entry(params.entry);
  const load = entry.load(params.environment);
  const { error, matched, reached, undecided } = selectReleases(load, selectors);
  const heading = [
    `Selector:    ${selectors.join('  or  ') || '(none, which selects everything)'}`,
    `File:        ${fileName(snapshot, entry.file)}`,
    `Environment: ${load.environment}`,
    '',
  ];
  if (error !== undefined) return [...heading, error, ''].join('\n');

  const isMatched = new Set(matched);
  const isReached = new Set(reached);
  const isOpen = new Set(undecided);
  const sections = load.visits.flatMap((visit) =>
    visit.state.releases.map((release) => {
      const verdict = isOpen.has(release) ? undefined : isMatched.has(release);
      const title = release.enabled ? verdictText(verdict) : 'is disabled';
      const differs = !isOpen.has(release) && isReached.has(release) !== verdict;
      const lines = [
        ...(release.enabled ? [] : ['Its condition is off, so no selector reaches it.']),
        ...selectors.flatMap((selector) => explainOne(selector, release, selectors.length > 1)),
        ...(differs ? [explainOverride(snapshot, visit, isReached.has(release))] : []),
      ];
      const place = placeName(snapshot, release.declaration);
      const text = [`${shownName(release)} ${title} (${place})`, ...lines.map((l) => `  ${l}`)];
      return { first: verdict !== false || differs, text: `${text.join('\n')}\n` };
    }),
  );
  const total = `${matched.length} of ${sections.length} releases ${matched.length === 1 ? 'matches' : 'match'}.`;
  const isExact = reached.length === matched.length && reached.every((r) => isMatched.has(r));
  return [
    ...heading,
    isExact ? total : `${total} helmfile would act on ${reached.length}: see below.`,
    ...(load.faults.some(({ stops }) => stops !== 'nothing')
      ? ['The state has errors, so releases may be missing here.']
      : []),
    '',
    ...sections.sort((a, b) => Number(b.first) - Number(a.first)).map(({ text }) => text),
  ].join('\n');
}

function explainOne(selector: string, release: LoadedRelease, titled: boolean): string[] {
  const { terms } = parseSelector(selector);
  const lines = terms.map((term) => {
    const verdict = matchTerm(term, release.labels);
    const sign = verdict === undefined ? '?' : verdict ? '✓' : '✗';
    return `${sign} ${selector.slice(term.start, term.end)}: ${labelText(term, release)}`;
  });
  if (!titled || terms.length === 1) return lines;
  const title = `${selector} ${verdictText(matchSelector(terms, release.labels))}`;
  return [title, ...lines.map((line) => `  ${line}`)];
}

function labelText({ key, negated }: SelectorTerm, release: LoadedRelease): string {
  const label = release.labels.get(key);
  if (!label) return `it has no label "${key}"${negated ? ', which counts as different' : ''}`;
  if (label.unknown) return `its ${key} is unknown, since ${label.unknown.reason}`;
  const from = label.from === 'common' ? ', from commonLabels' : '';
  return `its ${key} is ${JSON.stringify(shownField(label, key))}${from}`;
}

function explainOverride(snapshot: Snapshot, visit: Visit, isReached: boolean): string {
  let setter: Visit | undefined = visit;
  while (setter && !setter.include?.selectors) setter = setter.parent;
  const where = setter?.include ? ` at ${placeName(snapshot, setter.include.node.origin)}` : '';
  const own = visit.selectors?.map((selector) => shownField(selector)).join(' or ');
  const effect = isReached ? 'acts on it all the same' : 'leaves it out all the same';
  const cause = own ? `has its own selectors (${own})` : 'selects everything';
  return `! helmfile ${effect}: the helmfiles entry${where} ${cause}, in place of yours.`;
}

function verdictText(verdict: SelectorMatch): string {
  if (verdict === undefined) return 'may match';
  return verdict ? 'matches' : 'does not match';
}
