// The files that New Helmfile writes, and what may stand in their way.
import { lstatSync, statSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, textAt } from '../../util/untyped';

/** What keeps the files out of `folder` below `root`: a path from `root`, and what is wrong with it. */
export function obstacleTo(root: string, folder = ''): string | undefined {
  const steps = join(folder, 'charts').split(/[\\/]/);
  const file = steps
    .map((_, index) => join(...steps.slice(0, index + 1)))
    .find((path) => exists(join(root, path)) && !isFolder(join(root, path)));
  if (file !== undefined) return `${file} is not a folder`;
  const taken = starterConflicts.find((name) => exists(join(root, folder, name)));
  return taken && `${join(folder, taken)} exists already`;
}

/** Writes all the files or none, and overwrites nothing. Gives the path of the state file. */
export async function writeFirstHelmfile(folder: string): Promise<string> {
  const made: string[] = [];
  try {
    for (const [name, text] of Object.entries(starterFiles)) {
      const path = join(folder, name);
      const newFolder = await mkdir(dirname(path), { recursive: true });
      if (newFolder !== undefined) made.push(newFolder);
      await writeFile(path, text, { flag: 'wx' });
      made.push(path);
    }
  } catch (error) {
    await Promise.allSettled(made.map((path) => rm(path, { recursive: true, force: true })));
    const cause = causes[textAt(error, 'code')] ?? messageOf(error);
    const path = textAt(error, 'path') || folder;
    throw new Error(`No helmfile was made, since ${path} could not be written: ${cause}.`, {
      cause: error,
    });
  }
  return join(folder, 'helmfile.yaml.gotmpl');
}

const inTheWay = 'a file is in the way. Move it, or choose another folder';
const forbidden = 'you may not write there. Change its permissions, or open another folder';
const causes: Record<string, string> = {
  EEXIST: inTheWay,
  ENOTDIR: inTheWay,
  EACCES: forbidden,
  EPERM: forbidden,
  EROFS: 'the disk is read-only. Open another folder',
  ENOSPC: 'the disk is full. Free some space, and try again',
  ENAMETOOLONG: 'the name is too long. Choose a shorter one',
};

/** A link that leads nowhere takes its name too. */
const exists = (path: string) => holds(() => !!lstatSync(path));
const isFolder = (path: string) => holds(() => statSync(path).isDirectory());

function holds(test: () => boolean): boolean {
  try {
    return test();
  } catch {
    return false;
  }
}

/** The files, by path, of a state that syncs with no network and no image. */
const starterFiles: Record<string, string> = {
  'helmfile.yaml.gotmpl': `environments:
  dev:
    values:
      - greeting: Hello from dev
  staging:
    values:
      - greeting: Hello from staging
---
releases:
  - name: hello
    namespace: hello-{{ .Environment.Name }}
    chart: ./charts/hello
    values:
      - greeting: {{ .Values.greeting | quote }}
`,
  'charts/hello/Chart.yaml': `apiVersion: v2
name: hello
version: 0.1.0
`,
  'charts/hello/values.yaml': `greeting: Hello
`,
  'charts/hello/templates/configmap.yaml': `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  greeting: {{ .Values.greeting | quote }}
`,
};

/** What must not be there yet: helmfile refuses a folder with two of its default names. */
const starterConflicts = ['helmfile.yaml', 'helmfile.yaml.gotmpl', 'helmfile.d', 'charts/hello'];
