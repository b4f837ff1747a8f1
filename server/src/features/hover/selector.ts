import { matchSelector, parseSelector } from '../../../../common/src/selectors';
import type { Cursor } from '../../syntax';
import type { Document } from '../document';
import { bullets, code, paragraphs } from '../markdown';
import { shownName } from '../secrecy';
import { spanIn, unquoted } from '../spans';
import { includedBy, releasesBelow, nearestStates } from '../uses';
import type { Hover } from './hover';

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
    const noun = releases.length === 1 ? 'release' : 'releases';
    const environment = code(loaded.load.environment);
    const title = `Matches ${count} of ${releases.length} ${noun} in the environment ${environment}.`;
    return { span: spanIn(document, word), markdown: paragraphs(title, bullets(lines)) };
  }
  return undefined;
}
