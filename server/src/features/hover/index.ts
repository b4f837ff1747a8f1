// Hover: picks the kind of hover that fits the place of the cursor.
import { actionAt, cursorAt, isAt } from '../../syntax';
import type { Hover } from '../display/markdown';
import type { Document } from '../documents/document';
import { keyPatterns } from '../documents/key-patterns';
import { expressionHover } from './expression';
import { chartKeyHover, keyHover } from './key';
import { needHover, releaseHover } from './release';
import { selectorHover } from './selector';

export function hoverAt(document: Document, offset: number): Hover | undefined {
  const { actions, parts, masked } = document.syntax;
  const inAction = actionAt(actions, offset) && expressionHover(document, offset);
  if (inAction) return inAction;
  const cursor = cursorAt(parts, masked, offset);
  if (!cursor || cursor.word.start === cursor.word.end) return undefined;
  const onChartKey = chartKeyHover(document, offset);
  if (onChartKey) return onChartKey;
  if (cursor.in === 'key') return keyHover(document, cursor);
  if (document.role !== 'state') return undefined;
  if (isAt(cursor.path, ...keyPatterns.releaseName)) return releaseHover(document, cursor);
  if (isAt(cursor.path, ...keyPatterns.need)) return needHover(document, cursor);
  return isAt(cursor.path, ...keyPatterns.selector) ? selectorHover(document, cursor) : undefined;
}
