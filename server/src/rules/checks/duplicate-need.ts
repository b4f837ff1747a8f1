// The rule `duplicate-need`, with its explanation, its example and its check.
import { unknownConditionOnItem, type Need } from '../../state';
import { lineEnd, lineStart, nextLineStart } from '../../text/lines';
import type { Span } from '../../text/spans';
import type { Fix } from '../core/diagnostic';
import type { Rule } from '../core/rule';
import { quote } from '../core/wording';
import { edit } from '../fixes/edits';

export const duplicateNeed: Rule = {
  code: 'duplicate-need',
  severity: 'error',
  summary: 'A release needs the same release twice.',
  explanation: `A sync then crashes with \`panic: invalid state: no nodes have remaining edges\`, though
\`helmfile list\` works. The needs of an inherited template are added to the release's own, so one of
the two may be written there.`,
  example: {
    'helmfile.yaml': `releases:
  - name: db
    chart: ./chart
  - name: web
    chart: ./chart
    needs:
      - db
      - db
`,
  },
  *check(context) {
    for (const visit of context.visits) {
      for (const { needs, node } of visit.state.releases) {
        if (needs.length < 2 || unknownConditionOnItem(node)) continue;
        const firsts = new Map<string, Need>();
        for (const need of needs) {
          const { id, written, targets } = need;
          if (targets.length === 0 || written.unknown || unknownConditionOnItem(written.node))
            continue;
          const first = firsts.get(id);
          if (!first) {
            firsts.set(id, need);
            continue;
          }
          const isOwnText = first.written.origin.start !== written.origin.start;
          yield {
            span: written.origin,
            severity: context.candidatesIn(visit).length > 0 ? 'error' : 'warning',
            subject: id,
            message: `${quote(id)} is among this release's needs twice, on which a sync crashes. Remove one.`,
            related: [{ span: first.written.origin, message: 'It is first needed here.' }],
            fixes: () => [
              isOwnText
                ? removeItem(context.textOf(written.origin.file), written.origin)
                : undefined,
            ],
          };
        }
      }
    }
  },
};

/** Deletes a scalar item of a list, be it a block or in brackets. */
function removeItem(text: string, { file, start, end }: Span): Fix | undefined {
  const title = 'Remove this item';
  const before = text.slice(lineStart(text, start), start);
  const after = text.slice(end, lineEnd(text, end));
  if (/^\s*- +$/.test(before) && /^\s*(#.*)?$/.test(after)) {
    return { title, edits: [edit(file, start - before.length, nextLineStart(text, end), '')] };
  }
  const comma = /,\s*$/.exec(before)?.[0];
  if (!comma || !/^\s*[,\]]/.test(after)) return undefined;
  return { title, edits: [edit(file, start - comma.length, end, '')] };
}
