// Renders a workspace with our engine, and says whether that is what the real programs printed.
import { expect } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { unknownText } from '../../../common/src/protocol';
import {
  ChartFinder,
  helmFoldersOf,
  printManifests,
  renderRelease,
} from '../../../server/src/charts';
import { load } from '../../../server/src/state';
import { normalizePath } from '../../../server/src/text/paths';
import { Disk } from '../../../server/src/workspace/disk';
import { cacheFolderOf } from '../../../server/src/workspace/setup';
import type { Env, RunResult } from '../../rig/helmfile';
import { helmfileVersion, pinnedHelm } from '../../rig/tools';

/** The first release of the workspace. */
export function ours(folder: string, helm: 3 | 4, variables: Env) {
  const files = new Disk();
  const cacheFolder = cacheFolderOf(variables);
  const loaded = load({
    files,
    cwd: normalizePath(folder),
    variables,
    cacheFolder,
    helmfileVersion,
  });
  const { state } = loaded.visits[0];
  const finder = new ChartFinder(files, helmFoldersOf(variables), pinnedHelm[helm]);
  const rendering = renderRelease(finder, loaded, state, state.releases[0]);
  return {
    ...rendering,
    text: rendering.kind === 'rendered' ? printManifests(rendering.manifests) : '',
  };
}

/** With no unknown in it, the text must be the same. Otherwise each field must be, around its unknowns. */
export function expectSame(own: ReturnType<typeof ours>, { exitCode, stdout, stderr }: RunResult) {
  const { text, ...rest } = own;
  const said = `${stderr}\n${own.kind === 'rendered' ? '' : JSON.stringify(rest)}`;
  expect(own.kind, said).toBe(exitCode === 0 ? 'rendered' : 'failed');
  if (exitCode !== 0) return;
  if (!text.includes(unknownText)) expect(manifestsIn(text)).toEqual(manifestsIn(stdout));
  else expect(objectsIn(stdout, (value) => value)).toEqual(objectsIn(text, patternOf));
}

function manifestsIn(text: string): string[] {
  return text
    .split(/^---\n(?=# Source)/m)
    .map((one) => one.trimEnd())
    .filter(Boolean);
}

function objectsIn(text: string, change: (value: unknown) => unknown) {
  return parseAllDocuments(text, { uniqueKeys: false, schema: 'failsafe' }).map((document) =>
    document.toJS({ reviver: (_, value) => change(value) }),
  );
}

function patternOf(value: unknown) {
  if (typeof value !== 'string' || !value.includes(unknownText)) return value;
  const parts = value.split(unknownText).map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  return expect.stringMatching(new RegExp(`^${parts.join('[^]*')}$`));
}
