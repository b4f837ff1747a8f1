// Finds the `ref+sops://` and `ref+file://` references that a run resolves. One in state values
// counts only where a template hands it to a release or fetches it.
import { cached } from '../../../../common/src/collections';
import {
  fileReferencesIn,
  hasFileReference,
  referringScalars,
  releasePaths,
  unknownConditionOnItem,
  type FileReference,
  type LoadedRelease,
  type Rendered,
  type Source,
  type Visit,
  type Written,
} from '../../state';
import type { Range, Span } from '../../text/spans';
import type { YamlNode } from '../../yaml';
import { sourceOf, type RuleContext } from '../core/context';
import { visitsAbove } from './family';

export interface ResolvedReference {
  readonly reference: FileReference;
  readonly visit: Visit;
  readonly release: LoadedRelease | undefined;
  /** False under an unknown condition, where helmfile may never come. */
  readonly isCertain: boolean;
  /** Set where it is an item of a release's `values`, so that what it gives is taken for a path. */
  readonly isPath: boolean;
  /** The value or the call in which helmfile meets it. */
  readonly origin: Span;
}

/** One that many releases of a state share comes once. */
export function resolvedReferences(context: RuleContext): ResolvedReference[] {
  const found = new Map<string, ResolvedReference>();
  const collector = (visit: Visit, release?: LoadedRelease) => {
    const add = (text: string, origin: Span, isCertain: boolean, isPath = false) => {
      const key = `${visit.state.key}\n${origin.file}\n${origin.start}\n${isCertain}\n`;
      for (const reference of fileReferencesIn(text))
        if (!found.has(key + reference.text))
          found.set(key + reference.text, { reference, visit, release, isCertain, isPath, origin });
    };
    const addFetched = (rendered: Rendered | undefined) => {
      for (const { text, span, certain } of rendered?.rendering.references ?? [])
        add(text, span, certain);
    };
    const addWritten = (root: YamlNode, isCertain = true) => {
      for (const scalar of referringScalars(root, isCertain))
        add(scalar.node.text, scalar.node.origin, scalar.isCertain);
    };
    return { add, addFetched, addWritten };
  };

  for (const visit of context.visits) {
    const { addFetched } = collector(visit);
    for (const { rendered } of [...visit.state.parts, ...visit.state.valuesFiles])
      addFetched(rendered);
  }
  const inText = new Map<Visit, boolean>();
  for (const { release, visit } of context.deployed) {
    const { add, addFetched, addWritten } = collector(visit, release);
    release.renderedFields.forEach(addFetched);
    const addText = ({ value, node }: Written<string>, isPath: boolean) => {
      if (hasFileReference(value)) add(value, node.origin, !unknownConditionOnItem(node), isPath);
    };
    // A search of the text is far quicker than a walk through every release's values.
    const mayBeInline =
      release.renderedFields.length > 0 ||
      cached(inText, visit, () => [visit, ...visitsAbove(visit)].some(hasReferenceInParts));
    for (const entry of release.values) {
      if (entry.kind === 'path') addText(entry.path, true);
      else if (mayBeInline) addWritten(entry.node, !unknownConditionOnItem(entry.node));
    }
    for (const { value, values } of release.set)
      for (const text of value ? [value] : values) addText(text, false);
    for (const file of context.valuesFilesOf(release)) {
      const { rendered, text, span } = file;
      if (!rendered?.rendering.references.length && !hasFileReference(text)) continue;
      const isCertain = releasePaths(context.load, visit.state, release).some(
        ({ path, files: named }) => named.includes(span.file) && !unknownConditionOnItem(path.node),
      );
      if (isCertain) addFetched(rendered);
      for (const document of file.documents) addWritten(document, isCertain);
    }
  }
  return [...found.values()];
}

function hasReferenceInParts({ state }: Visit): boolean {
  return state.parts.some(({ text }) => hasFileReference(text));
}

/**
 * Where a piece of a reference is written: in the value itself, or in the state values from which a
 * template took it. Where a template has put the reference together, it is the whole value.
 */
export function placeOfPiece(
  context: RuleContext,
  { reference, origin, visit }: ResolvedReference,
  piece: Range,
): Span {
  const sources: Source[] = [];
  for (let each: Visit | undefined = visit; each; each = each.parent)
    sources.push(...each.state.valuesFiles, ...each.state.parts);
  for (const span of [origin, ...sources.map((source) => source.span)]) {
    const index = indexOfWhole(sourceOf(context, span), reference.text);
    if (index < 0) continue;
    const shift = span.start + index - reference.start;
    return { file: span.file, start: piece.start + shift, end: piece.end + shift };
  }
  return origin;
}

/** Passes over a comment, and a longer reference that starts alike. */
function indexOfWhole(text: string, reference: string): number {
  for (let at = -1; (at = text.indexOf(reference, at + 1)) >= 0;) {
    const lead = text.slice(text.lastIndexOf('\n', at) + 1, at);
    if (!/(^|\s)#/.test(lead) && !/[\w/.#?-]/.test(text.charAt(at + reference.length))) return at;
  }
  return -1;
}
