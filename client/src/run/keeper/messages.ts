// What the extension and its keeper process say to each other.
import type { Command } from '../../programs/command';

/** The ways to end a process, mildest first. */
export type StopMode = 'wind-down' | 'interrupt' | 'kill';

export type ToKeeper = { id: number } & ({ type: 'start'; command: Command } | { type: StopMode });

export type Stream = 'stdout' | 'stderr';

export type ProcessEvent =
  | { type: 'started'; group: number }
  | { type: 'output'; stream: Stream; text: string }
  | { type: 'ended'; exit: Exit };

export type FromKeeper = { id: number } & ProcessEvent;

export interface Exit {
  /** Undefined if it did not start, or was ended by a signal. */
  code?: number;
  /** Set where there is no code: a sentence that says why. */
  problem?: string;
  /** Processes of its group that are no helm and that go on, such as a hook's port-forward. */
  survivors: string[];
}
