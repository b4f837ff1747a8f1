// What a gate process and its run say to each other. Each call of Helm has one conversation.

/** The variables by which the launcher and the gate find their way. */
export const gateVariables = {
  node: 'HELMFILE_WORKSPACE_NODE',
  script: 'HELMFILE_WORKSPACE_GATE',
  channel: 'HELMFILE_WORKSPACE_CHANNEL',
  /** Tells the run which of its helmfile processes the call comes from. */
  caller: 'HELMFILE_WORKSPACE_CALLER',
  helm: 'HELMFILE_WORKSPACE_HELM',
} as const;

export interface GateQuestion {
  type: 'call';
  caller: string;
  args: string[];
  cwd: string;
  pid: number;
}

export type GateAnswer =
  | {
      /**
       * `pass` runs a call that changes nothing, with its output going to helmfile. `overhear` also
       * reports that output to the run. `go` runs a change, whose output goes to the run alone.
       */
      type: 'pass' | 'overhear' | 'go';
      file: string;
      args: string[];
      /** The user's values of the variables that the launcher had to change in order to start Node. */
      variables: Record<string, string | undefined>;
    }
  | { type: 'refuse'; reason: string };

/** How a call of Helm ended. Its output is not masked. */
export interface HelmResult {
  /** Undefined if it did not start, or was ended by a signal. */
  code?: number;
  /** Set where there is no code: a sentence that says why. */
  problem?: string;
  stdout: string;
  stderr: string;
}

/** After its result the gate waits for the run to close the channel, and only then exits. */
export type FromGate = GateQuestion | { type: 'result'; result: HelmResult };

/** Of each of a call's two streams, this many characters are kept. */
export const longestOutput = 1024 * 1024;
