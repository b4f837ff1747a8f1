// Decides which of the fixes that the rules propose are offered: those that clear their diagnostic
// in every environment, and cause no other.
import { listed } from '../../../../common/src/wording';
import type { Work } from '../../charts';
import { chartRules, rankOf, silencingFix, type Diagnostic, type Fix } from '../../rules';
import { lastNodeBefore, syntaxOf, touches } from '../../syntax';
import type { Snapshot } from '../../workspace';
import type { Change } from '../documents/changed-files';
import { Trial } from '../documents/trial';
import type { ReleaseDifference, ValueDifference } from '../edits/differences';
import {
  isSerious,
  newProblems,
  outcomesOf,
  overlaps,
  type Outcome,
  type Problem,
} from '../edits/problems';
import { pathEdits } from '../navigation/path-edits';

export interface QuickFix extends Change, Pick<Fix, 'title' | 'command'> {
  /**
   * A fix that `uncovers` is right, but lets helmfile get as far as a mistake that the mended one
   * was hiding.
   */
  readonly effect: 'mends' | 'uncovers' | 'silences';
}

interface Proposal extends Change, Pick<Fix, 'title' | 'command' | 'keepsValues'> {
  readonly silences?: true;
}

/** helmfile has read all that there is to read when it meets these, so they hide no other fault. */
const hidingNothing = ['undefined-need', 'duplicate-need'];

const chartCodes = new Set(chartRules.map(({ code }) => code));

/** The fixes of a diagnostic that prove right, with the best first and the silencing comment last. */
export function* quickFixesOf(snapshot: Snapshot, diagnostic: Diagnostic): Work<QuickFix[]> {
  const offered: QuickFix[] = [];
  for (const proposal of proposalsFor(snapshot, diagnostic)) {
    const effect = proposal.command ? 'mends' : yield* effectOf(snapshot, diagnostic, proposal);
    const note = effect === 'uncovers' ? ' (uncovers another problem)' : '';
    if (effect) offered.push({ ...proposal, title: proposal.title + note, effect });
  }
  const order = ['mends', 'uncovers', 'silences'];
  return offered.sort((a, b) => order.indexOf(a.effect) - order.indexOf(b.effect));
}

function proposalsFor(snapshot: Snapshot, diagnostic: Diagnostic): Proposal[] {
  const fixes = diagnostic.fixes();
  const proposals = fixes.filter(({ create }) => !create).map((fix) => withMove(snapshot, fix));
  // One path may miss a file for each release or environment, and only all of them clear it.
  const creating = fixes.filter(({ create }) => create);
  if (creating.length > 0) {
    const names = creating.map(({ title }) => title.replace(/^Create /, ''));
    proposals.push({
      title: `Create ${listed(names, 3)}`,
      edits: creating.flatMap(({ edits }) => edits),
      creations: creating.flatMap(({ create }) => create ?? []),
    });
  }
  const silencer = silencingFix(diagnostic, snapshot.text(diagnostic.span.file) ?? '');
  return silencer ? [...proposals, { ...silencer, silences: true }] : proposals;
}

/** A rule knows the paths that its own load followed, and not those of a branch that is not taken. */
function withMove(snapshot: Snapshot, fix: Fix): Proposal {
  if (!fix.rename) return fix;
  const moves = [fix.rename];
  const further = pathEdits(snapshot, moves).filter(
    ({ span }) => !fix.edits.some((own) => overlaps(own.span, span)),
  );
  return { ...fix, edits: [...fix.edits, ...further], moves };
}

/** It is undefined for a fix that is wrong in some environment. */
function* effectOf(
  snapshot: Snapshot,
  diagnostic: Diagnostic,
  proposal: Proposal,
): Work<QuickFix['effect'] | undefined> {
  const trial = new Trial(snapshot, proposal);
  const { code, span } = diagnostic;
  const isMended = (problem: Problem) =>
    problem.code === code &&
    problem.span.start === span.start &&
    problem.span.end === span.end &&
    snapshot.files.realPath(problem.span.file) === snapshot.files.realPath(span.file);

  let effect: QuickFix['effect'] = proposal.silences ? 'silences' : 'mends';
  for (const outcome of yield* outcomesOf(trial, span.file)) {
    const mended = outcome.problems.before.find(isMended) ?? (outcome.isNew && diagnostic);
    for (const problem of newProblems(trial, outcome, isMended)) {
      if (problem.code === code && overlaps(problem.span, trial.files.spanAfter(span)))
        return undefined;
      if (!isSerious(problem)) continue;
      if (!mended || proposal.silences || !wasHiddenBy(trial, mended, problem)) return undefined;
      effect = 'uncovers';
    }
    // What a chart refuses in one environment is a mistake in those that override the value too.
    const mustStay = proposal.silences ?? (!mended && !chartCodes.has(code));
    if (mustStay && outcome.differences.some(changesDeployment)) return undefined;
    if (proposal.keepsValues && !keepsValues(trial, outcome, code)) return undefined;
  }
  return effect;
}

/**
 * Whether a new problem was there all along, behind the mended one. That takes a problem in text
 * which the fix did not write, and which is no worse than the one that it replaces.
 */
function wasHiddenBy({ files, change }: Trial, mended: Diagnostic, problem: Problem): boolean {
  // An empty file has nothing in it to uncover.
  if (hidingNothing.includes(mended.code) || change.creations) return false;
  if (rankOf(problem) < rankOf(mended)) return false;
  const { file, start } = problem.span;
  const content = files.read(file);
  if (!change.moves?.some(({ to }) => to === file) || 'problem' in content)
    return ![problem, ...problem.related].some(({ span }) => files.isWritten(span));
  // A file that becomes a template gets only escapes, which keep its text as it was.
  if (rankOf(problem) > rankOf(mended)) return true;
  if (files.isWritten(problem.span)) return false;
  // A quoted action was a sound string until its file became a template.
  const { value } = lastNodeBefore(syntaxOf(file, content.text).parts, start) ?? {};
  return !(value?.quoted && touches(value, start) && problem.code.startsWith('template-'));
}

/** The rules say little of a release that a sync does not install, so its silence proves nothing. */
function changesDeployment({ before, after, aspects, values }: ReleaseDifference): boolean {
  if (![before, after].some((side) => side?.isReached && side.release.installed)) return false;
  // Another file matters only through its values.
  const hasChanged = aspects.some((aspect) => aspect !== 'files');
  return !before || !after || hasChanged || values.some(({ wasHidden }) => !wasHidden);
}

/** Only a value with this kind of problem may change, and it must still be the one in force. */
function keepsValues({ files }: Trial, { differences, problems }: Outcome, code: string): boolean {
  const places = problems.before.filter((problem) => problem.code === code);
  const isIntended = ({ before, after, wasHidden }: ValueDifference) => {
    if (!before || !after) return wasHidden;
    const wasWrong = wasHidden || places.some(({ span }) => overlaps(span, before));
    return wasWrong && (overlaps(files.spanAfter(before), after) || files.isWritten(after));
  };
  return differences.every(({ values }) => values.every(isIntended));
}
