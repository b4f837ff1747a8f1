// What the graph's panel and its page say to each other.
import type { Release } from '../../../../common/src/protocol';
import type { Tone } from '../../ui/tree/rows';

export type GraphRelease = Pick<Release, 'key' | 'name' | 'namespace' | 'needs'> & {
  /** The name, shortened to fit a box. */
  label: string;
};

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

/** The page is told the remembered zoom when it is ready, and reports each change of it. */
interface Zoom {
  kind: 'zoom';
  zoom: number;
}

export type ToPage =
  | Zoom
  | { kind: 'graph'; heading: string; note: string; sections: GraphSection[] }
  | { kind: 'statuses'; statuses: GraphStatus[] };

export type FromPage = Zoom | { kind: 'ready' } | { kind: 'open'; key: string };
