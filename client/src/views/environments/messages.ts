// What the panel of Compare Environments and its page say to each other. All text is plain.

export interface Table {
  heading: string;
  note: string;
  canConnect: boolean;
  columns: { environment: string; problem?: string }[];
  rows: TableRow[];
}

export interface TableRow {
  id: string;
  name: string;
  /** Its chart, and its namespace where that tells it from another row. */
  detail: string;
  /** What the files say of it is not the same in every environment. */
  differs: boolean;
  cells: TableCell[];
}

export interface TableCell {
  /** The release's key. Unset where the environment does not declare it. */
  key?: string;
  declared: string;
  /** Its status and installed version. Unset until the user has connected. */
  live?: string;
  tone?: 'good' | 'warning' | 'error' | 'busy' | 'quiet';
  tooltip: string;
}

export type FromPage =
  { kind: 'ready' } | { kind: 'connect' } | { kind: 'choose'; environment: string; key: string };
