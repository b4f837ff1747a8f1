// Starts a keeper process, or finds one that an earlier window started. keeper.entry.ts says why there is one.
import { spawn } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Channel } from '../../util/channel';
import { parseJson } from '../../util/untyped';
import {
  channelOf,
  messageFormat,
  unseenResultFile,
  type FromKeeper,
  type KeeperPlaces,
  type ToKeeper,
  type UnseenResult,
} from './messages';

export interface Keeper {
  places: KeeperPlaces;
  channel: Channel<FromKeeper, ToKeeper>;
}

/** How long a keeper gets to start, or to answer a new window. */
const answerMilliseconds = 60_000;

/** `script` is the keeper's bundle. The keeper ends if its channel is closed before it has a run. */
export async function startKeeper(script: string, storage: string): Promise<Keeper> {
  // Only its owner can enter a folder that `mkdtemp` makes, which is what guards the channel.
  const places = { folder: await mkdtemp(join(tmpdir(), 'helmfile-run-')), storage };
  const keeper = spawn(process.execPath, [script, places.folder, storage], {
    cwd: tmpdir(),
    // In the desktop editor, `execPath` is Electron.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: undefined },
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
    windowsHide: true,
  });
  // A keeper that could not be started shows as a channel that does not open.
  keeper.on('error', () => undefined).unref();
  const timer = setTimeout(() => keeper.kill('SIGKILL'), answerMilliseconds);
  await new Promise((resolve) => keeper.stdout.once('data', resolve).once('close', resolve));
  clearTimeout(timer);
  keeper.stdout.destroy();
  return { places, channel: await Channel.to(channelOf(places)) };
}

/** Undefined if the keeper has gone, or is of a version that speaks otherwise. */
export async function attachKeeper(places: KeeperPlaces) {
  const channel = await Channel.to<FromKeeper, ToKeeper>(channelOf(places)).catch(() => undefined);
  channel?.send({ type: 'attach', format: messageFormat });
  const timer = setTimeout(() => channel?.close(), answerMilliseconds);
  const answer = await channel?.receive();
  clearTimeout(timer);
  return channel && answer?.type === 'attached'
    ? { keeper: { places, channel }, ...answer }
    : undefined;
}

/** The result that a keeper left when it ended unseen. It can be taken once. */
export async function takeUnseenResult(places: KeeperPlaces): Promise<UnseenResult | undefined> {
  const file = unseenResultFile(places);
  const json = await readFile(file, 'utf8').catch(() => '');
  await rm(file, { force: true });
  return parseJson(json) as UnseenResult | undefined;
}
