// The hover on a selector, with the releases that it matches.
import { matchSelector, parseSelector } from '../../../../common/src/selectors';
import { counted } from '../../../../common/src/wording';
import type { Cursor } from '../../syntax';
import { spanIn } from '../../text/spans';
import { bullets, code, paragraphs, type Hover } from '../display/markdown';
import type { Document } from '../documents/document';
import { unquoted } from '../documents/places';
import { shownName } from '../documents/secrets';
import { includedBy, releasesBelow, nearestStates } from '../documents/usages';

/** What one item of `selectors` matches among the releases that its entry includes. */
export function selectorHover(document: Document, { owner, word }: Cursor): Hover | undefined {
  const { snapshot, file } = document;
  for (const loaded of nearestStates(document)) {
    const visits = includedBy(loaded, file, owner.parent?.parent ?? owner);
    const written = visits[0]?.include?.selectors?.find(
      ({ origin }) => unquoted(snapshot, origin).start === word.start,
    );
    if (!written || written.unknown) continue;
    const { terms, errors } = parseSelector(written.value);
    if (errors.length > 0) return undefined;
    const releases = releasesBelow(visits);
    let count = 0;
    const lines = releases.flatMap((release) => {
      const verdict = matchSelector(terms, release.labels);
      if (verdict && release.enabled) count++;
      const remark = !release.enabled ? ' (disabled, so left out)' : verdict ? '' : ' (may match)';
      return verdict === false ? [] : code(shownName(release)) + remark;
    });
    const environment = code(loaded.load.environment);
    const title = `Matches ${count} of ${counted(releases.length, 'release')} in the environment ${environment}.`;
    return { span: spanIn(document, word), markdown: paragraphs(title, bullets(lines)) };
  }
  return undefined;
}
