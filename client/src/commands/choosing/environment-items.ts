// What the environment picker lists, and which item it starts on. It knows nothing of the editor.
import { inStartingOrder } from '../../../../common/src/environment-order';
import type { EntrySummary } from '../../../../common/src/protocol';
import { counted } from '../../../../common/src/wording';
import { plainLabel } from '../../ui/plain-text';

/** An environment, and the entry files for which it is to be selected. */
export interface EnvironmentPick {
  environment: string;
  files: string[];
}

export interface EnvironmentItem {
  label: string;
  description: string;
  pick: EnvironmentPick;
}

/** The environments of one entry file. `name` is the file's, where there are several. */
export function itemsOf(summary: EntrySummary, name = ''): EnvironmentItem[] {
  // helmfile always has a default environment, declared or not.
  return [...new Set([...summary.environments, 'default'])].map((environment) => ({
    label: plainLabel(environment),
    description: described(
      name,
      environment === summary.environment && 'current',
      troubleOf(summary, environment),
    ),
    pick: { environment, files: [summary.file] },
  }));
}

/** An environment that several entry files have can be picked for all of them at once. */
export function sharedItems(summaries: readonly EntrySummary[]): EnvironmentItem[] {
  const names = new Set(summaries.flatMap(({ environments }) => environments));
  return [...names].flatMap((environment) => {
    const having = summaries.filter(({ environments }) => environments.includes(environment));
    if (having.length < 2) return [];
    const [trouble, ...others] = new Set(having.map((one) => troubleOf(one, environment)));
    const where = `for ${counted(having.length, 'entry file')}`;
    return {
      label: plainLabel(environment),
      description: described(where, others.length === 0 && trouble),
      pick: { environment, files: having.map(({ file }) => file) },
    };
  });
}

/**
 * The item that Enter takes: a current environment that loads, else the best that does. There is
 * none where no environment loads.
 */
export function preselected<Item extends EnvironmentItem>(
  items: readonly Item[],
  summaries: readonly EntrySummary[],
): Item | undefined {
  const holdsForAll = ({ pick }: Item, test: (summary: EntrySummary, name: string) => boolean) =>
    summaries.every((one) => !pick.files.includes(one.file) || test(one, pick.environment));
  const loading = items.filter((item) =>
    holdsForAll(item, ({ failing }, name) => !failing?.includes(name)),
  );
  const current = loading.find((item) =>
    holdsForAll(item, (one, name) => one.environment === name),
  );
  const used = loading.filter((item) => holdsForAll(item, (one, name) => !troubleOf(one, name)));
  const [best] = inStartingOrder(used.map(({ pick }) => pick.environment));
  return current ?? used.find(({ pick }) => pick.environment === best);
}

function troubleOf({ failing, unused }: EntrySummary, environment: string): string | undefined {
  if (failing?.includes(environment)) return 'does not load';
  return unused?.includes(environment) ? 'not in use' : undefined;
}

function described(...notes: (string | false | undefined)[]): string {
  return notes.filter(Boolean).join(' · ');
}
