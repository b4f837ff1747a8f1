// What a window and a run's keeper say to each other, and the files by which they find each other.
import { basename, join } from 'node:path';
import type { Guards } from '../../plan/model/host';
import type { Subject } from '../../plan/model/plan';
import type { PreparedPlan } from '../../plan/prepare';
import type { RunOrder } from '../execution/context';
import type { RunEvent, StopMode } from '../execution/status';
import type { Leftover } from '../removal/leftover';

/** Raise this when a message changes. A keeper can outlive an update, and is then not attached to. */
export const messageFormat = 1;

export interface KeeperPlaces {
  /** A temporary folder that only the user can enter. The channel's socket is in it. */
  folder: string;
  /** The extension's own folder for this workspace, where the gate and an unseen result are kept. */
  storage: string;
}

export type ToKeeper =
  | { type: 'start'; order: RunOrder; hasGate: boolean; guards: Guards }
  | { type: 'attach'; format: number }
  | { type: 'end'; mode: StopMode }
  | { type: 'limit'; limit: number }
  /** The answer to `guards`. A string says why the settings cannot be read. */
  | { type: 'guards'; guards: Guards | string }
  /** The window has the run's result, so the keeper may go. */
  | { type: 'seen' };

export type FromKeeper =
  | { type: 'attached'; prepared: PreparedPlan; events: RunEvent[] }
  | { type: 'unstarted'; reason: string }
  | { type: 'event'; event: RunEvent }
  | { type: 'guards' };

/** What is kept on disk of a run that ended with no window. It holds names, and no output. */
export interface UnseenResult {
  summary: string;
  entry: string;
  environment: string;
  leftovers: { subject: Omit<Subject, 'release'>; releaseKey?: string; leftovers: Leftover[] }[];
}

/** Windows has named pipes in place of sockets. By default only their owner may write to one. */
export function channelOf({ folder }: Pick<KeeperPlaces, 'folder'>): string {
  return process.platform === 'win32'
    ? `\\\\.\\pipe\\${basename(folder)}`
    : join(folder, 'channel');
}

export function unseenResultFile({ folder, storage }: KeeperPlaces): string {
  return join(storage, `${basename(folder)}.json`);
}
