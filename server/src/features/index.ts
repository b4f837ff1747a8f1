// What an editor can ask. Every answer is plain data with offsets, from one snapshot.
export { suggestionsAt } from './completion';
export type { SuggestionKind } from './completion/suggestion';
export { signatureAt } from './completion/actions';
export { inactiveBranches } from './decorations/inactive-branches';
export { inlayHints } from './decorations/inlay-hints';
export { documentOf, type Document } from './documents/document';
export { hoverAt } from './hover';
export { effectiveValues } from './inspection/effective-values';
export { explainSelector } from './inspection/explain-selector';
export { renderedState } from './inspection/rendered-state';
export { links } from './navigation/paths';
export { rename, renameTarget, type RenameRefusal } from './navigation/rename';
export { definitionAt, referencesAt } from './navigation/symbols';
export { folds } from './structure/folding';
export { outline, type OutlineItem, type OutlineKind } from './structure/outline';
export { workspaceSymbols } from './structure/workspace-symbols';
