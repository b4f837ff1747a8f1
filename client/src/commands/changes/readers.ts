// What a click on a values file's lens does: it lists the releases that read the file.
import { groupBy } from '../../../../common/src/collections';
import type { Session } from '../../session/session';
import { showPlace } from '../../ui/documents';
import { plainLabel } from '../../ui/plain-text';
import { pickOne } from '../../ui/prompts';

export async function showReaders(session: Session, file: string): Promise<void> {
  const readers = await session.server.request('helmfile/readersOf', { file });
  const groups = groupBy(readers, (one) =>
    JSON.stringify([one.name, one.namespace, one.declaration]),
  );
  const items = [...groups.values()].flatMap((group) =>
    group.slice(0, 1).map(({ name, namespace, declaration }) => {
      const environments = [...new Set(group.map(({ environment }) => environment))];
      return {
        label: plainLabel(name),
        description: plainLabel([namespace, environments.join(', ')].filter(Boolean).join(' · ')),
        declaration,
      };
    }),
  );
  if (items.length === 0) return;
  const title = plainLabel(`Releases that read ${session.nameOf(file)}`);
  const picked = await pickOne(items, {
    title,
    placeHolder: 'Go to a release',
    matchOnDescription: true,
  });
  await showPlace(picked.declaration);
}
