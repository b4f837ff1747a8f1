// The marks that a check leaves on a release's row.
import { listed, onOneLine, shortened } from '../../../../common/src/wording';
import type { PreviewSummary } from '../../preview/cache';
import type { RowNote } from '../../ui/tree/nodes';

/** A tooltip has room for this many sentences of a kind. */
const mostLines = 5;

/** The gravest comes first, since a narrow view cuts off the end of a row. */
export function marksOf({ action, detail, findings }: PreviewSummary, wanted: boolean): RowNote[] {
  const mark = (text: string, lines: string[], attention = true): RowNote => {
    const shown = lines.slice(0, mostLines).map((line) => shortened(onOneLine(line), 400));
    if (lines.length > mostLines) shown.push(`And ${lines.length - mostLines} more.`);
    return {
      kind: text === 'drifted' ? text : 'changes',
      text,
      detail: shown.join('\n'),
      attention,
    };
  };
  if (!findings) return [{ kind: 'changes', text: 'check failed', detail, attention: true }];
  const { failures, drift, crds, chartChange, gaps } = findings;
  const marks: RowNote[] = [];
  if (failures.length > 0) marks.push(mark('will fail', failures));
  if (drift.length > 0) marks.push(mark('drifted', drift));
  if (action !== 'none') {
    const lines = [
      detail && `Objects: ${detail}.`,
      chartChange && `Chart: ${chartChange.from} → ${chartChange.to}.`,
    ];
    marks.push(
      mark(
        action === 'upgrade' ? 'would change' : `would ${action}`,
        lines.flatMap((line) => line || []),
      ),
    );
  }
  if (crds.length > 0)
    marks.push(
      mark('CRDs differ', [`Helm does not upgrade CRDs. Apply with kubectl: ${listed(crds)}.`]),
    );
  // A dry run that could not be made takes nothing from a comparison in which all was alike.
  if (marks.length === 0 && wanted && gaps.drift.length === 0) {
    const text = 'At the last check, the files, Helm’s record and the live objects agreed.';
    marks.push({ ...mark('up to date', [text], false), kind: 'upToDate' });
  }
  if (gaps.drift.length > 0) marks.push(mark('drift not checked', gaps.drift, false));
  if (gaps.dryRun.length > 0 && failures.length === 0)
    marks.push(
      mark(
        'not checked',
        ['The dry run could not tell whether a sync will work.', ...gaps.dryRun],
        false,
      ),
    );
  return marks;
}
