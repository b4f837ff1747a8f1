// What an editor can ask. Every answer is plain data with offsets, from one snapshot.
export { suggestionsAt, type Suggestion, type SuggestionKind } from './completion';
export { definitionAt } from './definition';
export { documentOf, type Document } from './document';
export { effectiveValues } from './effective-values';
export { explainSelector } from './explain-selector';
export { folds } from './folding';
export { hoverAt } from './hover';
export { inactiveBranches } from './inactive-branches';
export { inlayHints } from './inlay-hints';
export { links } from './links';
export { outline, type OutlineItem, type OutlineKind } from './outline';
export { referencesAt } from './references';
export { rename, renameTarget, type Refusal } from './rename';
export { renderedState } from './rendered-state';
export { signatureAt } from './signature-help';
export { workspaceSymbols } from './workspace-symbols';
