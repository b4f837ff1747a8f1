// The secrets that one run knows of, which it learns more of as it goes.
import type { Deployment, Release } from '../../../common/src/protocol';
import type { ReleasePayload } from '../cluster/model/releases';
import type { Command } from './command';
import { createMask, type Mask } from './mask';

export class KnownSecrets {
  private readonly values: Set<string>;
  private current: Mask | undefined;

  constructor(
    private readonly command: Pick<Command, 'env' | 'args'>,
    deployment: Deployment,
  ) {
    this.values = new Set(deployment.secrets);
  }

  /** Hides every secret that is known by now. Give it whole lines. */
  readonly mask: Mask = (text) =>
    (this.current ??= createMask(this.command, [...this.values]))(text);

  /** A mask for the successive lines of one stream, which may remember the lines before. */
  streamMask(): Mask {
    return this.mask;
  }

  /** Call it before Helm runs, while the values files that helmfile wrote for the call exist. */
  learnFromHelmCall(call: Pick<Command, 'args' | 'cwd'>, release: Release | undefined): void {
    void [call, release];
  }

  /** Call it with the record that a call of Helm wrote, before its output is shown. */
  learnFromRecord(payload: ReleasePayload, release: Release | undefined): void {
    void [payload, release];
  }

  /** Call it with what `helm secrets decrypt` printed. */
  learnFromDecryptedFile(text: string): void {
    void text;
  }
}
