// Every process that we start leads a group of its own, which its helm children and hooks join.
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';

/** Windows has neither groups nor signals that a program can handle: there, one can only kill. */
export const hasSignals = process.platform !== 'win32';

/** The options for execa that start a group. */
export const groupLeader = { detached: hasSignals, extendEnv: false, stdin: 'ignore' } as const;

export interface GroupMember {
  pid: number;
  parent?: number;
  name: string;
}

/** The live processes of a group. Its leader may have ended. */
export async function membersOf(group: number): Promise<GroupMember[]> {
  if (!hasSignals) return signal(group, 0) ? [{ pid: group, name: 'helmfile' }] : [];
  if (!signal(-group, 0)) return [];
  const rows = process.platform === 'linux' ? rowsFromProc() : await rowsFromPs();
  return rows.filter((row) => row.group === group && !row.state.startsWith('Z'));
}

export async function killGroup(group: number): Promise<void> {
  if (hasSignals) {
    signal(-group, 'SIGKILL');
    return;
  }
  const { execa } = await import('execa');
  await execa('taskkill', ['/pid', String(group), '/t', '/f'], { reject: false });
}

/** A negative number stands for a group. False if nothing was there to get the signal. */
export function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

interface Row extends GroupMember {
  group: number;
  state: string;
}

function rowsFromProc(): Row[] {
  return readdirSync('/proc')
    .filter((entry) => /^\d+$/.test(entry))
    .flatMap((pid) => {
      const [, name, state, parent, group] = /\((.*)\) (\S) (\d+) (\d+)/s.exec(statOf(pid)) ?? [];
      if (!name || !state) return [];
      return [{ pid: Number(pid), parent: Number(parent), group: Number(group), state, name }];
    });
}

function statOf(pid: string): string {
  try {
    return readFileSync(`/proc/${pid}/stat`, 'utf8');
  } catch {
    // It ended after the folder was listed.
    return '';
  }
}

async function rowsFromPs(): Promise<Row[]> {
  const { execa } = await import('execa');
  const columns = ['pid=', 'ppid=', 'pgid=', 'stat=', 'comm='].flatMap((column) => ['-o', column]);
  const { stdout } = await execa('/bin/ps', ['-A', ...columns], { timeout: 5000 });
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +(\S+) +(.+)$/gm)].map(
    ([, pid, parent, group, state = '', path = '']) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      state,
      name: basename(path),
    }),
  );
}
