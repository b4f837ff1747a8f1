// Leads from a confirmation to the preview of its plan, and from the preview's title bar back.
import { commands } from 'vscode';
import type { ReleaseChoice } from '../../ui/tree/nodes';
import type { Offer } from '../../ui/viewer';

/** The second argument of Preview Changes, where a confirmation has asked for the preview. */
export class WayBack implements Offer {
  readonly name = 'plan';
  readonly keepsTab = true;
  private answer: ((isTaken: boolean) => void) | undefined;
  private readonly answered = new Promise<boolean>((resolve) => (this.answer = resolve));

  /** `startAnew` is for a click after the confirmation has stopped waiting. */
  constructor(
    readonly title: string,
    private readonly startAnew: () => PromiseLike<unknown>,
  ) {}

  /** Whether the user came back from the comparison. Undefined if there was none to show. */
  async preview(choice: ReleaseChoice): Promise<boolean | undefined> {
    const isOpen = await commands.executeCommand('helmfileWorkspace.diff', choice, this);
    return isOpen ? this.answered : undefined;
  }

  async take(): Promise<void> {
    if (this.answer) this.settle(true);
    else await this.startAnew();
  }

  onClosed(): void {
    this.settle(false);
  }

  private settle(isTaken: boolean): void {
    this.answer?.(isTaken);
    this.answer = undefined;
  }
}
