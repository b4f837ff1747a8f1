// Renames a release, a release template, a repository or a `define` wherever it is mentioned.
import { distinctBy } from '../../../../common/src/collections';
import { isValidReleaseName } from '../../state';
import { hasAction } from '../../syntax';
import { resolveScalar } from '../../template';
import { placeKey, type Span } from '../../text/spans';
import type { Change } from '../documents/changed-files';
import type { Document } from '../documents/document';
import { keyPatterns } from '../documents/key-patterns';
import { placeName, textAt } from '../documents/places';
import { statesOf } from '../documents/usages';
import { defineNames, namesAt, templateNames } from './names';
import { pathEdits } from './path-edits';
import { filesNamedAfter } from './release-files';
import { judgeRename, type RenameRefusal } from './rename-verdict';
import { mentionAt, occurrencesOf, type Mention } from './symbols';

const wordName = {
  isValid: (name: string) => /^\w[\w.-]*$/.test(name),
  rule: 'letters, digits, "_", "." and "-"',
};
const releaseName = {
  isValid: isValidReleaseName,
  rule: 'up to 53 lower-case letters, digits, "-" and ".", with a letter or digit at each end',
};

const renamableKinds: Mention['kind'][] = ['release', 'template', 'repository', 'define'];

/** The name that a rename at this offset would change. */
export function renameTarget(document: Document, offset: number): Span | RenameRefusal | undefined {
  const mention = renamable(document, offset);
  return mention && 'reference' in mention ? mention.reference.span : mention;
}

export function rename(
  document: Document,
  offset: number,
  name: string,
): (Change & { warnings: string[] }) | RenameRefusal | undefined {
  const mention = renamable(document, offset);
  if (!mention || 'refusal' in mention) return mention;
  const { snapshot } = document;
  const { kind } = mention;
  const old = textAt(snapshot, mention.reference.span);
  if (name === old) return { edits: [], warnings: [] };
  const { isValid, rule } = kind === 'release' ? releaseName : wordName;
  if (!isValid(name)) return { refusal: `The name of a ${kind} takes only ${rule}.` };
  if (typeof resolveScalar(name) !== 'string')
    return { refusal: `YAML does not read ${name} as a string. Choose another name.` };

  const { declarations, references } = occurrencesOf(document, mention);
  const renamed = new Set(declarations.map(placeKey));
  const clash = clashOf(document, kind, name);
  if (clash) return { refusal: `"${name}" is taken, at ${placeName(snapshot, clash)}.` };
  const shared = references.find(({ targets }) => targets.some((t) => !renamed.has(placeKey(t))));
  if (shared) {
    const place = placeName(snapshot, shared.span);
    return {
      refusal: `"${old}" at ${place} also means another ${kind}. Add the namespace there first.`,
    };
  }

  const spans = distinctBy([...declarations, ...references.map(({ span }) => span)], placeKey);
  const computed = spans.filter((span) => textAt(snapshot, span) !== old);
  const edits = spans
    .filter((span) => !computed.includes(span))
    .map((span) => ({ span, text: name }));
  const moves = kind === 'release' ? filesNamedAfter(snapshot, edits, old, name) : [];
  const change = { edits: [...edits, ...pathEdits(snapshot, moves)], moves };
  const verdict = judgeRename(snapshot, change, { kind, old, name, renamed, references, computed });
  if ('refusal' in verdict) return verdict;

  const warnings = [];
  if (kind === 'release') {
    warnings.push(
      `Helm will see "${name}" as a new release, and "${old}" stays installed. Destroy "${old}" before you rename it, or uninstall it afterwards.`,
    );
  }
  if (computed.length > 0) {
    const where = computed.map((span) => placeName(snapshot, span)).join(', ');
    warnings.push(`A template computes the old name at ${where}. Change it there by hand.`);
  }
  return { ...change, warnings: [...warnings, ...verdict.warnings] };
}

function renamable(document: Document, offset: number): Mention | RenameRefusal | undefined {
  const mention = mentionAt(document, offset);
  if (!mention || !renamableKinds.includes(mention.kind)) return undefined;
  const { snapshot } = document;
  const { span, targets } = mention.reference;
  const name = textAt(snapshot, span);
  const computed = [span, ...targets].find(
    (place) => hasAction(name) || textAt(snapshot, place) !== name,
  );
  if (computed) {
    return {
      refusal: `This name is computed at ${placeName(snapshot, computed)}. Change it there.`,
    };
  }
  if (!mention.reference.ambiguous) return mention;
  return { refusal: `"${name}" means several releases here. Rename one at its own "name".` };
}

/**
 * Where the new name is declared already, so that two things would become one. For a release that
 * depends on its namespace and context, which only the trial can tell.
 */
function clashOf(document: Document, kind: Mention['kind'], name: string) {
  if (kind === 'release') return undefined;
  const { snapshot, file } = document;
  const states = statesOf(document, 'all');
  const declared =
    kind === 'define'
      ? defineNames(snapshot, file)
      : states.flatMap(({ state }) =>
          kind === 'template'
            ? templateNames(snapshot, state)
            : namesAt(snapshot, state, keyPatterns.repositoryName),
        );
  return declared.find(({ text }) => text === name)?.span;
}
