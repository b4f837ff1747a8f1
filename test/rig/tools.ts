import { execa, execaSync } from 'execa';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { isProgram } from '../../client/src/util/find-program';
import { helmfileHas, versionIn } from '../../common/src/capabilities';
import { root } from './files';

interface Pin {
  /** The conda-forge package and its version. */
  from: [name: string, version: string];
  program: string;
  /** What a copy from PATH must print for these arguments, where any version will not do. */
  accepts?: [args: string[], output: RegExp];
}

const helm = (version: string): Pin => ({
  from: ['kubernetes-helm', version],
  program: 'helm',
  accepts: [['version', '--short'], new RegExp(`^v${version[0]}\\.`)],
});
const kubernetes = (program: string): Pin => ({ from: ['kubernetes-server', '1.34.3'], program });

export const pinnedHelm = { 3: '3.19.0', 4: '4.2.0' };

const pins = {
  helmfile: { from: ['helmfile', '1.5.2'], program: 'helmfile' },
  helm3: helm(pinnedHelm[3]),
  helm4: helm(pinnedHelm[4]),
  kubectl: { from: ['kubernetes-client', '1.34.3'], program: 'kubectl' },
  kustomize: { from: ['kustomize', '5.8.1'], program: 'kustomize' },
  sops: { from: ['go-sops', '3.13.1'], program: 'sops' },
  'age-keygen': { from: ['age', '1.3.1'], program: 'age-keygen' },
  'pre-commit': { from: ['pre-commit', '4.5.1'], program: 'pre-commit' },
  etcd: { from: ['etcd', '3.4.16'], program: 'etcd' },
  'kube-apiserver': kubernetes('kube-apiserver'),
  'kube-controller-manager': kubernetes('kube-controller-manager'),
  'code-server': { from: ['code-server', '4.114.0'], program: 'code-server' },
  'code-server-oldest': {
    from: ['code-server', '4.99.4'],
    program: 'code-server',
    accepts: [['--version'], /^4\.99\./m],
  },
} satisfies Record<string, Pin>;

/** Another helmfile to test against, in place of the pinned one. */
const chosenHelmfile =
  process.env.HELMFILE_TEST_HELMFILE && resolve(process.env.HELMFILE_TEST_HELMFILE);

/** The version of the helmfile that the tests run. Our model must be given the same. */
export const helmfileVersion = chosenHelmfile ? versionOf(chosenHelmfile) : pins.helmfile.from[1];

/** The expectations that are written into fixtures are those of the pinned helmfile. */
export const isPinnedHelmfile = helmfileVersion === pins.helmfile.from[1];

/** The versions of Helm that this helmfile can use. */
export const helmVersions: (3 | 4)[] = helmfileHas(helmfileVersion, 'helm4') ? [3, 4] : [3];
export const newestHelm = helmVersions.at(-1)!;

function versionOf(program: string): string {
  const version = versionIn(execaSync(program, ['--version']).stdout);
  if (version) return version;
  throw new Error(`HELMFILE_TEST_HELMFILE names ${program}, which does not say its version.`);
}

/** Programs that come from the system, by the Debian packages that hold them. */
const systemTools = {
  chromium: {
    programs: ['chromium', 'chromium-browser', 'google-chrome'],
    packages: ['chromium', 'fonts-dejavu-core'],
  },
  registry: { programs: ['docker-registry', 'registry'], packages: ['docker-registry'] },
  bwrap: { programs: ['bwrap'], packages: ['bubblewrap'] },
};

export type ToolName = keyof typeof pins | keyof typeof systemTools;
type Found = { path: string } | { missing: string };

export const programTools: ToolName[] = ['helmfile', 'helm4', 'kubectl', 'kustomize'];
export const planeTools: ToolName[] = ['etcd', 'kube-apiserver', 'kube-controller-manager'];

export class MissingTools extends Error {}

/** The path of a tool, which is installed first if need be. */
export async function tool(name: ToolName): Promise<string> {
  const [path] = await tools([name]);
  return path as string;
}

/** Gets several tools, and names all that cannot be had in one error. */
export async function tools(names: ToolName[]): Promise<string[]> {
  const results: Found[] = [];
  for (const name of names) results.push(await find(name));
  const missing = results.flatMap((result) => ('missing' in result ? [result.missing] : []));
  if (missing.length > 0) {
    throw new MissingTools(['These tools are needed, and missing:', ...missing].join('\n  - '));
  }
  return results.flatMap((result) => ('path' in result ? [result.path] : []));
}

export function onPath(...programs: string[]): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return programs.flatMap((program) => folders.flatMap((folder) => programIn(folder, program)));
}

const searches = new Map<ToolName, Promise<Found>>();

function find(name: ToolName): Promise<Found> {
  if (name === 'helmfile' && chosenHelmfile) return Promise.resolve({ path: chosenHelmfile });
  const search =
    searches.get(name) ??
    (name === 'chromium' || name === 'bwrap' || name === 'registry'
      ? findSystemTool(name)
      : findPinned(name, pins[name]));
  searches.set(name, search);
  return search;
}

async function findPinned(name: string, { from, program, accepts }: Pin): Promise<Found> {
  const prefix = join(root, '.tools', from.join('-'));
  const problem = await install(from.join('='), prefix);
  if (problem === undefined) {
    const [path] = ['bin', 'Library/bin'].flatMap((bin) => programIn(join(prefix, bin), program));
    if (path) return { path };
  }
  for (const path of onPath(name, program)) {
    if (!accepts) return { path };
    const { stdout } = await execa(path, accepts[0], { reject: false });
    if (accepts[1].test(stdout)) return { path };
  }
  return {
    missing:
      `${program} ${from[1]}: ${problem ?? `${prefix} is damaged; delete it`}. ` +
      `Or install it yourself (conda-forge: ${from.join('=')}) and put it on PATH as "${name}".`,
  };
}

/** Returns what went wrong, if anything did. */
async function install(spec: string, prefix: string): Promise<string | undefined> {
  // A prefix cannot be moved into place, so a marker tells a whole one from an interrupted one.
  const marker = join(prefix, '.complete');
  if (existsSync(marker)) return undefined;
  const [installer] = onPath('micromamba', 'mamba', 'conda');
  if (!installer) return 'install micromamba, mamba or conda, and it is fetched for you';
  console.error(`Installing ${spec} from conda-forge into .tools/`);
  rmSync(prefix, { recursive: true, force: true });
  const { failed, all } = await execa(
    installer,
    ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', spec],
    { reject: false, all: true, stdin: 'ignore', timeout: 900_000 },
  );
  if (failed) return `${installer} could not install it (${all.trim().split('\n').at(-1)})`;
  writeFileSync(marker, '');
  return undefined;
}

async function findSystemTool(name: keyof typeof systemTools): Promise<Found> {
  const { programs, packages } = systemTools[name];
  if (onPath(...programs).length === 0 && process.getuid?.() === 0 && onPath('apt-get').length) {
    console.error(`Installing Debian's ${packages.join(' and ')}`);
    const apt = execa({ reject: false, env: { DEBIAN_FRONTEND: 'noninteractive' } });
    await apt('apt-get', ['update']);
    await apt('apt-get', ['install', '-y', '--no-install-recommends', ...packages]);
  }
  const [path] = onPath(...programs);
  if (path) return { path };
  return {
    missing: `${name}: put it on PATH. On Debian: sudo apt-get install ${packages.join(' ')}`,
  };
}

function programIn(folder: string, program: string): string[] {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd', '.bat'] : [''];
  return endings.map((ending) => join(folder, program + ending)).filter(isProgram);
}
