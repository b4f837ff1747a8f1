// Finds out which helmfile or Helm the user has, since the server's rules depend on their versions.
import { workspace } from 'vscode';
import { versionIn } from '../../../common/src/capabilities';
import { runEnvironment, type Command, type Programs } from '../programs/command';
import { runReadOnly } from '../programs/read-only';
import { Emitter } from '../util/events';
import { folders, programSettings } from './settings';

export class ProgramVersion {
  version: string | undefined;
  missing = false;
  private readonly changed = new Emitter<void>();
  readonly onDidChange = this.changed.subscribe;
  private asked = '';

  /** `commandOf` gives the call that makes the program print its version. */
  constructor(private readonly commandOf: (programs: Programs) => Pick<Command, 'file' | 'args'>) {}

  /** Asks even if the settings are the same, since the program itself may have been replaced. */
  askAgain(): Promise<void> {
    this.asked = '';
    return this.update();
  }

  /** Asks again only if the settings now name another program, or it was not found before. */
  async update(): Promise<void> {
    if (!workspace.isTrusted) return;
    const programs = programSettings();
    const call = this.commandOf(programs);
    const question = JSON.stringify([programs, call]);
    if (question === this.asked && !this.missing) return;
    this.asked = question;
    // It runs in the workspace folder, because a version manager picks the version by the folder.
    const command = { cwd: folders().workspace, env: runEnvironment(programs) };
    const { stdout, missing } = await runReadOnly({ ...command, ...call }, { seconds: 20 });
    if (question !== this.asked) return;
    const version = versionIn(stdout);
    if (version === this.version && missing === this.missing) return;
    this.version = version;
    this.missing = missing;
    this.changed.fire();
  }
}
