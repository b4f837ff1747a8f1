// Loads the workspace as it would be after some edits, so that an edit can be judged before it is offered.
import { groupBy } from '../../../../common/src/collections';
import type { TextEdit } from '../../rules';
import { load, type Files, type Load } from '../../state';
import type { Snapshot } from '../../workspace';

export function loadAfter(snapshot: Snapshot, before: Load, edits: readonly TextEdit[]): Load {
  const { files } = snapshot;
  const texts = new Map(
    [...groupBy(edits, ({ span }) => span.file)].map(([file, own]) => [
      files.realPath(file),
      own
        .toSorted((a, b) => b.span.start - a.span.start)
        .reduce(
          (text, edit) => text.slice(0, edit.span.start) + edit.text + text.slice(edit.span.end),
          snapshot.text(file) ?? '',
        ),
    ]),
  );
  const edited: Files = {
    read(path) {
      const [content, text] = [files.read(path), texts.get(files.realPath(path))];
      return text === undefined || 'problem' in content ? content : { ...content, text };
    },
    stat: (path) => files.stat(path),
    list: (path) => files.list(path),
    realPath: (path) => files.realPath(path),
  };
  // The cache is left out, or the real loads would lose what they keep in it.
  return load({ ...before.options, files: edited, cache: undefined });
}

/** Every load, in any environment, that reads one of the edited files. */
export function loadsTouchedBy(snapshot: Snapshot, edits: readonly TextEdit[]): Load[] {
  const paths = new Set(edits.map(({ span }) => snapshot.files.realPath(span.file)));
  return snapshot
    .entries()
    .flatMap((entry) => entry.environments().map((environment) => entry.load(environment)))
    .filter(({ files }) => [...files].some((file) => paths.has(snapshot.files.realPath(file))));
}
