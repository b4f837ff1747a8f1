// Shortens the list of a cluster's APIs, where a command line has no room for all of it.
import type { Command } from '../programs/command';
import { roomIn } from '../programs/start-faults';

/** Linux allows one argument 131,072 characters. */
const longestList = 120_000;
/** What is kept free in a call of Helm for the chart and the files of values. */
const helmReserve = 1500;
const apiList = /(?<=^--args=.*--api-versions=)\S+/;

/**
 * helmfile hands the list on to `helm`, so it must fit both command lines. It loses its end, where
 * the single kinds stand. `notes` say so.
 */
export function withFittingApis(
  command: Command,
  helm: string,
  platform = process.platform,
): { command: Command; notes: string[] } {
  const list = command.args.flatMap((argument) => apiList.exec(argument)?.[0] ?? [])[0];
  if (list === undefined) return { command, notes: [] };
  const room = Math.min(
    longestList - list.length,
    roomIn(command, platform),
    roomIn({ ...command, file: helm, args: [list] }, platform) - helmReserve,
  );
  if (room >= 0) return { command, notes: [] };
  const apis = list.split(',');
  const kept = list
    .slice(0, Math.max(0, list.length + room) + 1)
    .split(',')
    .slice(0, -1);
  const args = command.args.map((argument) => argument.replace(apiList, kept.join(',') || 'v1'));
  const note =
    `The command line has room for ${kept.length} of the cluster's ${apis.length} APIs, ` +
    'so a chart that asks for another may render otherwise in a sync.';
  return { command: { ...command, args }, notes: [note] };
}
