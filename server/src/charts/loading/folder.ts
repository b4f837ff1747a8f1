// Reads the files of a chart's folder that its `.helmignore` leaves in.
import { globMatcher } from '../../state';
import { nameOf } from '../../text/paths';
import {
  ChartError,
  chartLimits,
  tooLarge,
  UnknownChart,
  type Allowance,
  type ChartFile,
  type ChartFiles,
} from '../model/chart';

type Rule = (name: string, isFolder: boolean) => boolean;

export function readFolder(files: ChartFiles, root: string, allowance: Allowance): ChartFile[] {
  const ignoreFile = files.read(`${root}/.helmignore`);
  const written = 'text' in ignoreFile ? ignoreFile.text.split('\n') : [];
  const rules = [...written, 'templates/.?*'].flatMap((line) => ruleOf(line.trim(), root) ?? []);

  const walk = (prefix: string, above: readonly string[]): ChartFile[] => {
    const folder = files.realPath(`${root}/${prefix}`.replace(/\/$/, ''));
    if (above.includes(folder))
      throw new ChartError(`The link ${root}/${prefix} leads in a circle.`);
    return (files.list(folder) ?? []).flatMap((entry) => {
      const [name, path] = [prefix + entry, `${root}/${prefix}${entry}`];
      const isFolder = files.stat(path) === 'folder';
      if (rules.some((ignores) => ignores(name, isFolder))) return [];
      const bytes = isFolder ? undefined : readFile(files, path, chartLimits.fileSize);
      allowance.take(name, bytes?.length ?? 0);
      return bytes ? { name, path, bytes } : walk(`${name}/`, [...above, folder]);
    });
  };
  return walk('', []);
}

export function readFile(files: ChartFiles, path: string, limit: number): Buffer {
  const bytes = files.bytes(path, limit);
  if (!('problem' in bytes)) return bytes;
  if (bytes.problem === 'too-large') throw tooLarge(`its file ${nameOf(path)}`, limit);
  if (bytes.problem === 'hidden') throw new UnknownChart(`${path} may not be read`);
  throw new ChartError(`${path} is no file that can be read.`);
}

/** These are not git's rules. A `!` ignores all that does not match, and brings nothing back. */
function ruleOf(line: string, root: string): Rule | undefined {
  if (line === '' || line.startsWith('#')) return undefined;
  const [, negated, anchored, pattern = '', folderOnly] = /^(!?)(\/?)(.*?)(\/?)$/s.exec(line) ?? [];
  const matcher = line.includes('**') ? undefined : globMatcher(pattern);
  if (!matcher)
    throw new ChartError(`Helm does not understand the pattern "${line}" in ${root}/.helmignore.`);
  const takesPath = anchored || pattern.includes('/');
  return (name, isFolder) => {
    const matches = (isFolder || !folderOnly) && matcher(takesPath ? name : nameOf(name));
    return negated ? !matches : matches;
  };
}
