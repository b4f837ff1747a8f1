// Stands between helmfile and Helm, and marks where the output of each release starts and ends. One
// `helmfile template` can then render many releases.
import { randomUUID } from 'node:crypto';
import { accessSync, constants, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Release } from '../../../common/src/protocol';

/**
 * The script's text is fixed, and it hands every argument on. It hides a failure of Helm, so that
 * helmfile goes on with the other releases. A call with `--output-dir` is helmfile's own step in
 * patching a chart. Only a dot for each release reaches the disk, to show progress.
 */
const script = `#!/bin/sh
hw_is_release() {
  [ "$1" = --kube-context ] && shift 2
  [ "$1" = template ] || return 1
  hw_name=$2 hw_namespace= hw_flag=
  for hw_word; do
    case $hw_word in --output-dir|--output-dir=*) return 1 ;; esac
    [ "$hw_flag" = --namespace ] && hw_namespace=$hw_word
    hw_flag=$hw_word
  done
  return 0
}
hw_is_release "$@" || exec "$HELMFILE_WORKSPACE_MARKED_HELM" "$@"
printf '%s start %s/%s\\n' "$HELMFILE_WORKSPACE_MARK" "$hw_namespace" "$hw_name"
"$HELMFILE_WORKSPACE_MARKED_HELM" "$@" && printf '\\n%s end\\n' "$HELMFILE_WORKSPACE_MARK"
printf . >> "$0.done"
exit 0
`;

export interface MarkingHelm {
  file: string;
  env: Record<string, string>;
  /** How many releases Helm is done with. */
  count(): number;
  /** Undefined if Helm failed on the release, or was not asked about it exactly once. */
  manifestOf(stdout: string): (release: Release) => string | undefined;
  dispose(): void;
}

/** Undefined where no script can be run: on Windows, or from a temporary folder that forbids it. */
export function markingHelm(helm: string): MarkingHelm | undefined {
  if (process.platform === 'win32') return undefined;
  const folder = mkdtempSync(join(tmpdir(), 'helmfile-workspace-'));
  const dispose = () => rmSync(folder, { recursive: true, force: true });
  const file = join(folder, 'helm');
  try {
    writeFileSync(file, script, { mode: 0o700 });
    accessSync(file, constants.X_OK);
  } catch {
    dispose();
    return undefined;
  }
  // No chart can print this by chance.
  const mark = randomUUID();
  return {
    file,
    env: { HELMFILE_WORKSPACE_MARKED_HELM: helm, HELMFILE_WORKSPACE_MARK: mark },
    count: () => statSync(`${file}.done`, { throwIfNoEntry: false })?.size ?? 0,
    manifestOf(stdout) {
      const manifests = new Map<string, string | undefined>();
      for (const part of stdout.split(`${mark} start `).slice(1)) {
        const [start, end] = [part.indexOf('\n'), part.indexOf(`${mark} end`)];
        const id = part.slice(0, start);
        manifests.set(id, end < 0 || manifests.has(id) ? undefined : part.slice(start + 1, end));
      }
      return ({ namespace, name }) => manifests.get(`${namespace}/${name}`);
    },
    dispose,
  };
}
