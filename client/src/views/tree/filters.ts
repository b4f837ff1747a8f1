// How the user wants the releases tree filtered and grouped, which is remembered for the workspace.
import type { Deployment } from '../../../../common/src/protocol';
import type { Session } from '../../session/session';
import type { Slot, TreeChoices } from '../../session/stored-state';

export class TreeFilters {
  private readonly slot: Slot<TreeChoices>;
  private matches = new WeakMap<Deployment, Set<string>>();

  constructor(private readonly session: Pick<Session, 'stored' | 'deployments' | 'live'>) {
    this.slot = session.stored.slot('tree');
  }

  get choices(): TreeChoices {
    return this.slot.get();
  }

  async choose(change: Partial<TreeChoices>): Promise<void> {
    await this.slot.set({ ...this.choices, ...change });
    if (change.selectors) this.matches = new WeakMap();
    this.session.live.refresh();
  }

  /** The keys that the selector filter lets through, or undefined while there is none. */
  async matching(deployment: Deployment): Promise<Set<string> | undefined> {
    const { selectors } = this.choices;
    if (selectors.length === 0) return undefined;
    // The answer is kept, which also holds the filter steady over a broken file's last good rows.
    const { matches } = this;
    let keys = matches.get(deployment);
    if (!keys) {
      const { matched, undecided } = await this.session.deployments.select(deployment, selectors);
      keys = new Set([...matched, ...undecided]);
      matches.set(deployment, keys);
    }
    return keys;
  }
}
