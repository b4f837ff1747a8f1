// Listens to the calls of Helm that helmfile makes, and changes none. Only those calls show
// what a reference or a secrets file gave, and which chart helmfile fetched.
import { accessSync, constants, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from './command';
import { NamedPipe } from './named-pipe';
import { runReadOnly } from './read-only';

/** A call of `helm template` or `helm lint`. It holds secrets. */
export interface HeardCall extends Pick<Command, 'args' | 'cwd'> {
  /** The text of the files of values, by the path that the arguments give. */
  files: Map<string, string>;
  /** The text of Chart.yaml, where `helm template` was given a folder. */
  chartFile?: string;
}

export interface Listener {
  /**
   * The command, with our script first on the PATH. That is where helmfile finds the Helm that
   * decrypts an environment's secrets, whatever `--helm-binary` says. Given the real `helm`, the
   * script also takes its place, and hears the calls for releases.
   */
  attach(command: Command, helm?: string): Command;
  /** What has been heard since the last time. A call is whole only once helmfile has ended. */
  heard(): { calls: HeardCall[]; decrypted: string[] };
  dispose(): void;
}

/**
 * The script's text is fixed, and it only compares arguments and hands them on. It reports through
 * a named pipe, so no secret reaches the disk. Each field is a letter, a text and a null character.
 */
const script = `#!/bin/sh
here=$HELMFILE_WORKSPACE_LISTENER name=helm
[ "$0" = "$here/helm" ] && name=$HELMFILE_WORKSPACE_HELM
helm=$(PATH=$HELMFILE_WORKSPACE_PATH; command -v -- "$name") || {
  echo "Error: The program \\"$name\\" was not found. Install it, or give its path in the settings." >&2
  exit 127
}
report() {
  until mkdir "$here/lock" 2>/dev/null; do [ -p "$here/pipe" ] || return; sleep 0.02; done
  "$@" 1<>"$here/pipe"
  rmdir "$here/lock"
}
field() { printf '%s%s\\000' "$1" "$2"; }
file() { [ -f "$2" ] && field P "$2" && printf %s "$1" && tr -d '\\000' < "$2" && field; }
call() {
  field C "$PWD"
  [ "$1" = template ] && file V "$3/Chart.yaml"
  flag=
  for word; do
    field A "$word"
    case $flag in -f|--values) file F "$word" ;; --set-file) file F "\${word#*=}" ;; esac
    flag=$word
  done
}
dispatch() {
  [ "$1" = --kube-context ] && shift 2
  case "$1 $2" in
    'template '*|'lint '*) [ "$0" = "$here/helm" ] && report call "$@" ;;
    'secrets decrypt'|'secrets view') return 1 ;;
  esac
  return 0
}
dispatch "$@" && exec "$helm" "$@"
text=$("$helm" "$@"; echo "x$?")
report field D "\${text%x*}"
printf %s "\${text%x*}"
exit "\${text##*x}"
`;

const pollMilliseconds = 10;

/** Undefined where no script can be run: on Windows, or from a temporary folder that forbids it. */
export async function listen(env: Command['env']): Promise<Listener | undefined> {
  if (process.platform === 'win32') return undefined;
  const folder = mkdtempSync(join(tmpdir(), 'helmfile-workspace-'));
  const remove = () => rmSync(folder, { recursive: true, force: true });
  const launcher = join(folder, 'helm');
  let pipe: NamedPipe;
  try {
    writeFileSync(launcher, script, { mode: 0o700 });
    mkdirSync(join(folder, 'bin'));
    writeFileSync(join(folder, 'bin', 'helm'), script, { mode: 0o700 });
    accessSync(launcher, constants.X_OK);
    await runReadOnly({ file: 'mkfifo', args: ['pipe'], cwd: folder, env });
    pipe = new NamedPipe(join(folder, 'pipe'));
  } catch {
    remove();
    return undefined;
  }
  let unfinished = Buffer.alloc(0);
  const timer = setInterval(() => pipe.drain(), pollMilliseconds);
  return {
    attach: (command, helm) => ({
      ...command,
      args: helm
        ? [
            `--helm-binary=${launcher}`,
            ...command.args.filter((one) => !one.startsWith('--helm-binary=')),
          ]
        : command.args,
      env: {
        ...command.env,
        PATH: `${join(folder, 'bin')}:${command.env.PATH ?? ''}`,
        HELMFILE_WORKSPACE_PATH: command.env.PATH ?? '',
        HELMFILE_WORKSPACE_LISTENER: folder,
        ...(helm && { HELMFILE_WORKSPACE_HELM: helm }),
      },
    }),
    heard() {
      const bytes = Buffer.concat([unfinished, pipe.take()]);
      const whole = bytes.lastIndexOf(0) + 1;
      unfinished = bytes.subarray(whole);
      return readFields(bytes.subarray(0, whole).toString().split('\0'));
    },
    dispose() {
      clearInterval(timer);
      pipe.close();
      remove();
    },
  };
}

function readFields(fields: string[]): ReturnType<Listener['heard']> {
  const calls: HeardCall[] = [];
  const decrypted: string[] = [];
  let path = '';
  for (const field of fields) {
    const [letter, text, call] = [field[0], field.slice(1), calls.at(-1)];
    if (letter === 'C') calls.push({ cwd: text, args: [], files: new Map() });
    else if (letter === 'D') decrypted.push(text);
    else if (letter === 'P') path = text;
    else if (letter === 'A') call?.args.push(text);
    else if (letter === 'F') call?.files.set(path, text);
    else if (letter === 'V' && call) call.chartFile = text;
  }
  return { calls, decrypted };
}
