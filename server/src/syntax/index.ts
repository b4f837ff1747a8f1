// The tolerant reader: what a templated or half-typed file says as it is written, with nothing
// evaluated. It never fails.
export { actionPrefixAt, isOpenString, type ActionPrefix } from './action-prefix';
export {
  actionAt,
  actionsIn,
  firstWordOf,
  hasAction,
  hasClosedAction,
  maskActions,
} from './actions';
export { cursorAt, enclosing, lastNodeBefore, type Cursor } from './cursor';
export { Syntax, syntaxOf } from './file-syntax';
export { touches, type ScalarToken } from './scanner';
export { childOf, descendants, isAt, nodesAt, pathOf, type SyntaxNode } from './tree';
