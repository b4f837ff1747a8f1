// The text of the dialog that offers remedies.
import { groupBy } from '../../../common/src/collections';
import { listed } from '../../../common/src/wording';
import { contextLines } from '../plan/confirmation';
import { describeConflicts } from '../plan/model/conflicts';
import { nameOf, takenBackBy } from '../plan/model/plan';
import type { ReleaseDiagnosis } from './diagnosis';

/** More stories than this would push a dialog's buttons off the screen. */
const storiesShown = 4;

/** Releases that have the same remedies are recovered by one choice. */
export function groupAlike(diagnoses: ReleaseDiagnosis[]): ReleaseDiagnosis[][] {
  const groups = groupBy(diagnoses, ({ remedies }) => remedies.map(({ title }) => title).join());
  return [...groups.values()];
}

/** The dialog for one such group, in plain text: where, what happened, and what each remedy does. */
export function offerOf(group: ReleaseDiagnosis[], environment: string) {
  const [first, second] = group;
  const remedies = first?.remedies ?? [];
  const contexts = contextLines(group.map(({ target }) => target));
  const stories = group.slice(0, storiesShown).map((one) => `${nameOf(one)}: ${one.story}`);
  const untold = listed(group.slice(storiesShown).map(nameOf), 60);
  const young = group.filter(({ warning }) => warning);
  const warning =
    young[0] && `⚠ ${second ? `${listed(young.map(nameOf))}: ` : ''}${young[0].warning}`;
  const effects = remedies.map(({ title, effect, effectOnEach = effect }, index) => {
    const alike = group.every((one) => one.remedies[index]?.effect === effect);
    return `• ${title}: ${alike ? effect : effectOnEach}`;
  });
  // Where the remedies speak of several releases at once, the fields of each are listed apart.
  const fields = (second ? group.slice(0, storiesShown) : []).flatMap((one) => {
    const conflicts = one.remedies.map(({ moves }) => takenBackBy(moves)).find((own) => own[0]);
    return conflicts ? `In conflict in ${nameOf(one)}: ${describeConflicts(conflicts)}.` : [];
  });
  const paragraphs = [
    [`Environment: ${environment}`, ...contexts].join('\n'),
    ...stories,
    untold && `Likewise ${untold}.`,
    warning,
    fields.join('\n'),
    effects.join('\n'),
  ];
  const what = second
    ? `${group.length} releases`
    : `${first?.target.name}, which is ${first?.record.status}`;
  return {
    question: `Recover ${what}?`,
    detail: paragraphs.filter(Boolean).join('\n\n'),
    titles: remedies.map(({ title }) => title),
  };
}
