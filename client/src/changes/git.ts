// Runs git so that it only reads: no hook, filter, pager, monitor or fetch, and no write to the index.
import { delimiter, isAbsolute } from 'node:path';
import { findProgram } from '../util/find-program';

/** git cannot give what was asked for. The message names the cause and the next step. */
export class GitError extends Error {}

const settings = [
  'core.fsmonitor=false',
  'core.untrackedCache=false',
  'core.hooksPath=/dev/null',
  'protocol.allow=never',
  // A commit can make one of its folders look like a repository, with settings of its own.
  'safe.bareRepository=explicit',
];

const variables = {
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_LAZY_FETCH: '1',
  // An older git fetches a missing object all the same, unless every protocol is forbidden.
  GIT_ALLOW_PROTOCOL: 'none',
  GIT_TERMINAL_PROMPT: '0',
  LC_ALL: 'C',
};

/** A hook gets these from git, and they would point a call in a submodule at the outer repository. */
const locating = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;
const secondsPerCall = 120;

/** Give it only plumbing commands that never look into a file of the working tree. */
export class Git {
  constructor(
    readonly folder: string,
    private readonly env: Record<string, string | undefined>,
    readonly signal?: AbortSignal,
  ) {}

  at(folder: string): Git {
    return new Git(folder, this.env, this.signal);
  }

  async run(args: string[], input = '') {
    const env = Object.fromEntries(Object.entries(this.env).filter(([key]) => !locating.test(key)));
    // The repository may hold a program called git, so no folder of it is searched.
    const written = Object.entries(env).findLast(([key]) => key.toUpperCase() === 'PATH')?.[1];
    const PATH = (written ?? '').split(delimiter).filter(isAbsolute).join(delimiter);
    const file = findProgram({ file: 'git', cwd: '/', env: { PATH } });
    if (!file)
      throw new GitError('The program "git" was not found. Install it, or add it to the PATH.');
    const { execa } = await import('execa');
    const result = await execa(
      file,
      ['--no-pager', ...settings.flatMap((setting) => ['-c', setting]), ...args],
      {
        cwd: this.folder,
        env: { ...env, ...variables },
        extendEnv: false,
        input,
        encoding: 'buffer',
        stripFinalNewline: false,
        maxBuffer: 2 ** 29,
        timeout: secondsPerCall * 1000,
        cancelSignal: this.signal,
        reject: false,
      },
    );
    this.signal?.throwIfAborted();
    const complaint = Buffer.from(result.stderr ?? [])
      .toString()
      .trim();
    return {
      output: Buffer.from(result.stdout ?? []),
      failure: result.failed ? complaint || (result.shortMessage ?? '') : undefined,
    };
  }

  /** The one line that a command prints. Undefined if it fails. */
  async line(...args: string[]): Promise<string | undefined> {
    const { output, failure } = await this.run(args);
    return failure === undefined ? output.toString().replace(/\n$/, '') : undefined;
  }

  /** What a command prints with `-z`. */
  async records(args: string[], input?: string): Promise<string[]> {
    const { output, failure } = await this.run(args, input);
    if (failure !== undefined) throw new GitError(`"git ${args[0]}" failed: ${failure}`);
    return output.toString().split('\0');
  }

  async top(): Promise<string> {
    const { output, failure } = await this.run(['rev-parse', '--show-toplevel']);
    if (failure === undefined) return output.toString().replace(/\n$/, '');
    throw new GitError(
      /not a git repository/.test(failure)
        ? `${this.folder} is in no git repository, so there is no revision to compare with. Use a clone.`
        : `git cannot read the repository of ${this.folder}: ${failure}`,
    );
  }

  /** The id of the commit that a name stands for. `A...` is where `HEAD` branched off from `A`. */
  async commitOf(name: string): Promise<string> {
    const branch = /^(.+)\.\.\.(?:HEAD)?$/s.exec(name)?.[1];
    if (branch !== undefined) {
      const fork = await this.line('merge-base', await this.commitOf(branch), 'HEAD');
      return fork ?? this.refuse(`"${branch}" and HEAD have no commit in common here.`, '');
    }
    // No revision starts with a dash, and git would take such a name for an option.
    const isName = /^[^-^\0][^\0]*$/.test(name);
    const id = isName ? await this.line('rev-parse', '--verify', '--quiet', name) : undefined;
    const commit =
      id && /^[\da-f]+$/.test(id)
        ? await this.line('rev-parse', '--verify', '--quiet', `${id}^{commit}`)
        : undefined;
    if (commit) return commit;
    if (name === 'HEAD') throw new GitError('The repository has no commit yet. Make one first.');
    return this.refuse(
      `"${name}" names no commit of this repository.`,
      ' Give a branch, a tag or a commit, and fetch it first if it is only on the remote.',
    );
  }

  /** Local and remote branches, the last used first. */
  async branches(): Promise<{ name: string; ref: string }[]> {
    const format = '--format=%(refname) %(refname:lstrip=2) %(HEAD)%(symref)';
    const refs = ['refs/heads', 'refs/remotes'];
    const lines = await this.line('for-each-ref', '--sort=-committerdate', format, ...refs);
    return (lines ?? '').split('\n').flatMap((line) => {
      const [ref, name, isCurrentOrAlias] = line.trim().split(/ +/);
      return ref && name && !isCurrentOrAlias ? { name, ref } : [];
    });
  }

  private async refuse(cause: string, advice: string): Promise<never> {
    const isShallow = (await this.line('rev-parse', '--is-shallow-repository')) === 'true';
    const deepen =
      ' This clone is shallow: run "git fetch --unshallow", or check out with "fetch-depth: 0".';
    throw new GitError(cause + advice + (isShallow ? deepen : ''));
  }
}
