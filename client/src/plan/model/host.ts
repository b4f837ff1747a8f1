import type { Deployment } from '../../../../common/src/protocol';
import type { Clusters } from '../../cluster/types';
import type { Programs } from '../../programs/command';
import type { Guards } from '../guards/guards';

/** What planning and running need from outside. Each function gives the answer of the moment. */
export interface RunHost {
  clusters: Clusters;
  programs(): Programs;
  guards(): Guards;
  load(entry: string, environment: string): Promise<Deployment>;
  /** How long to wait for a destroyed release's objects to go, in seconds. */
  verifyTimeout(): number;
  /** The path of the bundled process/keeper.entry.ts. */
  keeperScript: string;
}
