export interface Finding {
  /** The same for findings that are likely to have one cause. */
  readonly kind: string;
  readonly detail: string;
  /** What provokes it. */
  readonly input: unknown;
}

/** One round of a mode. Its seed alone decides what it does. */
export type Round = (seed: number) => Promise<Finding[]>;
