// Finds out which helmfile the user has, since the server's rules depend on its version.
import { workspace } from 'vscode';
import { versionIn } from '../../../common/src/capabilities';
import { runEnvironment } from '../programs/command';
import { runReadOnly } from '../programs/read-only';
import { Emitter } from '../util/events';
import { folders, programSettings } from './settings';

export class HelmfileVersion {
  version: string | undefined;
  missing = false;
  private readonly changed = new Emitter<void>();
  readonly onDidChange = this.changed.subscribe;
  private asked = '';

  /** Asks even if the settings are the same, since the program itself may have been replaced. */
  askAgain(): Promise<void> {
    this.asked = '';
    return this.update();
  }

  /** Asks again only if the settings now name another program, or it was not found before. */
  async update(): Promise<void> {
    if (!workspace.isTrusted) return;
    const programs = programSettings();
    const question = JSON.stringify(programs);
    if (question === this.asked && !this.missing) return;
    this.asked = question;
    // It runs in the workspace folder, because a version manager picks the version by the folder.
    const command = { cwd: folders().workspace, env: runEnvironment(programs) };
    const { stdout, missing } = await runReadOnly(
      { ...command, file: programs.helmfile, args: ['--version'] },
      { seconds: 20 },
    );
    if (question !== this.asked) return;
    const version = versionIn(stdout);
    if (version === this.version && missing === this.missing) return;
    this.version = version;
    this.missing = missing;
    this.changed.fire();
  }
}
