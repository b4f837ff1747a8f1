// Highlights, in one editor, the lines that go with the cursor in another.
import {
  TextEditorRevealType,
  ThemeColor,
  window,
  OverviewRulerLane,
  type Range,
  type TextEditor,
  type TextEditorDecorationType,
} from 'vscode';

export function createLinkHighlight(): TextEditorDecorationType {
  return window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new ThemeColor('editor.symbolHighlightBackground'),
    outline: '1px dotted',
    outlineColor: new ThemeColor('editor.symbolHighlightBorder'),
    overviewRulerLane: OverviewRulerLane.Center,
    overviewRulerColor: new ThemeColor('editorOverviewRuler.findMatchForeground'),
  });
}

/** It does not scroll away from one of the ranges that is in view already. */
export function showLinked(
  editor: TextEditor,
  highlight: TextEditorDecorationType,
  ranges: readonly Range[],
): void {
  editor.setDecorations(highlight, ranges);
  const isInView = ({ start }: Range) => editor.visibleRanges.some((seen) => seen.contains(start));
  if (ranges[0] && !ranges.some(isInView))
    editor.revealRange(ranges[0], TextEditorRevealType.InCenterIfOutsideViewport);
}
