// The rule `replaced-list`, with its explanation, its example and its check.
import type { Rule } from '../core/rule';
import { quote } from '../core/wording';

export const replacedList: Rule = {
  code: 'replaced-list',
  severity: 'warning',
  summary: 'A later part discards this list.',
  explanation: `A list such as \`releases\`, \`repositories\` or \`helmfiles\` replaces that of an earlier
part, whereas a part adds to the lists of its own \`bases\`. Join the two lists, or name the base in
the part that holds the later one.`,
  example: {
    'helmfile.yaml': `releases:
  - name: db
    chart: ./chart
---
releases:
  - name: web
    chart: ./chart
`,
  },
  *check(context) {
    for (const { state } of context.visits) {
      for (const lost of state.lostOverrides) {
        if (lost.kind !== 'replaced-list') continue;
        const items = lost.count === 1 ? 'this item' : `these ${lost.count} items`;
        yield {
          span: lost.origin,
          message: `helmfile discards ${items}, because ${quote(lost.key)} in a later part replaces the list. Put both lists in one part.`,
          related: [{ span: lost.winner, message: 'This list replaces it.' }],
        };
      }
    }
  },
};
