// The rule `swallowed-line`, with its explanation, its example and its check.
import { syntaxOf } from '../../syntax';
import type { Rendering } from '../../template';
import { lineEnd, lineStart } from '../../text/lines';
import type { Span } from '../../text/spans';
import type { RuleContext } from '../core/context';
import { commentedPieces } from '../core/suspects';
import type { Rule } from '../core/rule';

export const swallowedLine: Rule = {
  code: 'swallowed-line',
  severity: 'warning',
  summary: 'Trim markers pull a line up into the comment above it.',
  explanation: `\`{{-\` and \`-}}\` remove line breaks, also the one that ends a YAML comment. The next
line then becomes part of the comment, and helmfile never sees it. This is an error where it breaks
the file.`,
  example: {
    'helmfile.yaml.gotmpl': `releases:
  - name: web
    chart: ./chart
    # Only the shop waits.
    {{- $wait := true -}}
    wait: {{ $wait }}
`,
  },
  *check(context) {
    const broken = new Set(
      [...context.faultsOf('yaml'), ...context.faultsOf('schema')]
        .filter(({ fault }) => fault.stops !== 'nothing')
        .map(({ fault }) => fault.origin.file),
    );
    for (const { rendering } of context.renderings()) {
      for (const span of swallowedIn(context, rendering)) {
        yield {
          span,
          severity: broken.has(span.file) ? 'error' : 'warning',
          message:
            'After rendering, this line is part of the comment above it, because trim markers remove the line break between them. Write `}}` for the `-}}` before it.',
          fixes: () => [keepLineBreak(context.textOf(span.file), span)],
        };
      }
    }
  },
};

/** The pieces that end up inside a comment, although they are written as a line of YAML. */
function swallowedIn(context: RuleContext, rendering: Rendering): Span[] {
  const spans: Span[] = [];
  for (const { source } of commentedPieces(rendering)) {
    const written = context.textOf(source.file);
    const end = Math.min(source.end, lineEnd(written, source.start));
    const line = written.slice(lineStart(written, source.start), end);
    if (/^\s*(- |[\w.-]+:(\s|$))/.test(line) && line.trimStart().length === end - source.start) {
      spans.push({ file: source.file, start: source.start, end });
    }
  }
  return spans;
}

function keepLineBreak(text: string, { file, start }: Span) {
  const action = syntaxOf(file, text).actions.findLast(({ end }) => end <= start);
  if (!action?.trimsAfter || text.slice(action.end, start).trim() !== '') return undefined;
  // A template comment has to end right at its braces.
  const marker = action.kind === 'comment' ? ' -}}' : '-}}';
  const span = { file, start: action.end - marker.length, end: action.end };
  return { title: 'Keep the line break', edits: [{ span, text: '}}' }] };
}
