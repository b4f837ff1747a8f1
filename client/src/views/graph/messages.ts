// What the graph's panel and its page say to each other.
import type { Release } from '../../../../common/src/protocol';
import type { Tone } from '../../ui/tree/rows';

export type GraphRelease = Pick<Release, 'key' | 'name' | 'namespace' | 'needs'>;

/** One state file. `needs` never reach from one to another. */
export interface GraphSection {
  title: string;
  releases: GraphRelease[];
}

export interface GraphStatus {
  key: string;
  text: string;
  tone: Tone;
}

export type ToPage =
  | { kind: 'graph'; heading: string; note: string; sections: GraphSection[] }
  | { kind: 'statuses'; statuses: GraphStatus[] };

export type FromPage = { kind: 'ready' } | { kind: 'open'; key: string };
