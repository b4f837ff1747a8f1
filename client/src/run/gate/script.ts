// The gate: the script that helmfile takes for Helm. It decides nothing. It asks its run about the
// call, and starts the real Helm only if the run says so. gate-call.ts is the run's side.
import type { Command } from '../../programs/command';
import { harmlessCommands } from './helm-call';

/** `diff` is harmless too, but only its exit code tells which releases an apply skips. */
const unasked = harmlessCommands.filter((command) => command !== 'diff');

/**
 * It is a shell script because starting Node for each change adds a tenth to the cost of a sync. Its
 * text is fixed: paths come in variables, and arguments are only compared and handed on, never read
 * as commands. Its own variables have a prefix, so that Helm gets the user's as they were.
 *
 * Each call has four named pipes, so no argument and no output reaches the disk. Opening a pipe to
 * read and write never blocks, and writing to it is never fatal, whatever becomes of the run.
 *
 * | Descriptor | Pipe       | Carries                                                               |
 * | ---------- | ---------- | --------------------------------------------------------------------- |
 * | 3          | `question` | The caller, the folder and the arguments, each ended by a null        |
 * | 4          | `calls`    | One line for each stage of a call. All calls of a run share this pipe |
 * | 5, 6       | out, err   | Helm's output                                                         |
 * | 7          | `answer`   | A command line, as `answerText` writes it, and what to do with it     |
 */
export const gateScript = `#!/bin/sh
hw_command=$1
[ "$1" = --kube-context ] && hw_command=$3
case $hw_command in ${unasked.join('|')}) exec "$HELMFILE_WORKSPACE_HELM" "$@" ;; esac

refuse() {
  printf 'Helm was not started: %s\\n' "\${1:-its run could not be asked}" >&2
  exit 1
}
start() { exec "$@" 3>&- 4>&- 5>&- 6>&- 7<&-; }
trap : PIPE
hw_calls=$HELMFILE_WORKSPACE_CALLS
hw_own=$hw_calls.$$
[ -p "$hw_calls" ] || refuse
PATH=$PATH:/usr/bin:/bin mkfifo "$hw_own.question" "$hw_own.out" "$hw_own.err" "$hw_own.answer" || refuse
# Once descriptor 3 is opened anew, the run is the only reader of 4. A write fails if the run has gone.
exec 3<>"$hw_calls" 4>"$hw_calls" 3<>"$hw_own.question" 5<>"$hw_own.out" 6<>"$hw_own.err"
echo "$$ started" 2>/dev/null >&4 || refuse
exec 7<"$hw_own.answer"
printf '%s\\000' "$HELMFILE_WORKSPACE_CALLER" "$PWD" "$@" >&3
echo "$$ asked" >&4

set --
hw_word=
while IFS= read -r hw_line <&7; do
  case $hw_line in
    +*) hw_word="$hw_word\${hw_line#?}
" ;;
    =*) set -- "$@" "$hw_word\${hw_line#?}"; hw_word= ;;
    *) break ;;
  esac
done
[ "$hw_line" = pass ] && start "$@"

# An interrupt goes to the whole process group, so Helm gets its own. The gate stays to report.
trap : INT TERM
case $hw_line in
  go) (start "$@" >&5 2>&6); hw_code=$? ;;
  overhear)
    hw_text=$( (start "$@"); echo "x$?")
    hw_code=\${hw_text##*x}
    printf %s "\${hw_text%x*}" >&5
    printf %s "\${hw_text%x*}" ;;
  refuse) refuse "$1" ;;
  *) refuse ;;
esac
echo "$$ ended $hw_code" >&4
read -r hw_line <&7
exit "$hw_code"
`;

/**
 * `pass` runs a call that changes nothing, with its output going to helmfile. `overhear` also reports
 * that output to the run. `go` runs a change or a diff, whose output goes to the run alone. After those two,
 * the gate exits only once the run has closed its answer. `refuse` takes one word, the reason.
 */
export type GateOrder = 'pass' | 'overhear' | 'go' | 'refuse';

/** A shell reads by lines, so each line of a word is marked: `=` ends the word, and `+` does not. */
export function answerText(order: GateOrder, words: string[]): string {
  const lines = words.flatMap((word) =>
    word.split('\n').map((line, index, all) => (index < all.length - 1 ? '+' : '=') + line),
  );
  return [...lines, order, ''].join('\n');
}

export interface InstalledGate {
  script: string;
  /** The pipe at which the run listens. */
  calls: string;
}

/**
 * `helm` is the user's real Helm. `--helm-binary` beats every state's `helmBinary`. `caller` tells
 * the run which of its helmfile processes a call comes from.
 */
export function throughGate(
  command: Command,
  gate: InstalledGate,
  helm: string,
  caller: string,
): Command {
  const args = command.args.filter((argument) => !argument.startsWith('--helm-binary='));
  return {
    ...command,
    args: [`--helm-binary=${gate.script}`, ...args],
    env: {
      ...command.env,
      HELMFILE_WORKSPACE_CALLS: gate.calls,
      HELMFILE_WORKSPACE_CALLER: caller,
      HELMFILE_WORKSPACE_HELM: helm,
    },
  };
}
