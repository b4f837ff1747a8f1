// Gives a chart to the real Helm too, through helmfile, and compares the objects or the failure.
import { rmSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { unknownText } from '../../common/src/protocol';
import { expectSame, ours } from '../oracle/charts/compare';
import { writeFiles } from '../rig/files';
import { helmfile, isolatedEnv, type Env } from '../rig/helmfile';
import { chartWorkspace } from './charts';
import type { Finding } from './finding';
import type { Random } from './random';

/** Helm would follow such a reference out of the schema, or its answer varies. */
const NOT_COMPARED = /"\$ref": ?"(?!#)|\$id|ref\+|uuidv4|if now|\b(keys|values) [^|]*\}\}/;

const environments: Partial<Record<3 | 4, Env>> = {};

export async function compareChart(random: Random): Promise<Finding[]> {
  const { files, archives, changed, texts } = chartWorkspace(random);
  const helm = random.pick([3, 4] as const);
  if (texts.some((text) => NOT_COMPARED.test(text))) return [];
  const env = (environments[helm] ??= await isolatedEnv({ helm }));
  const cwd = writeFiles({ ...files, ...archives });
  try {
    const own = ours(cwd, helm, env);
    if (own.kind === 'unknown') return [];
    const real = await helmfile(['template'], { cwd, env });
    if (isStatedDifference(own, real.stderr, helm, texts, Object.values(archives))) return [];
    try {
      expectSame({ ...own, kind: own.kind === 'faulty-values' ? 'failed' : own.kind }, real);
      return [];
    } catch {
      const theirs = real.exitCode === 0 ? real.stdout : errorIn(real.stderr);
      const mine = own.kind === 'failed' ? own.message : own.text;
      const cause = real.exitCode !== 0 ? theirs : own.kind === 'failed' ? mine : changed;
      const gist = String(cause)
        .replaceAll(cwd, '')
        .replace(/\d+|"[^"]*"|'[^']*'|`[^`]*`/g, '');
      const packed = Object.entries(archives).map(([name, bytes]) => [
        name,
        bytes.toString('base64'),
      ]);
      return [
        {
          kind: `chart is ${own.kind}, helmfile exits ${real.exitCode}: ${gist.replace(/\s+/g, ' ').slice(-90)}`,
          detail: `Helm ${helm}: ${theirs}\nours: ${mine}`,
          input: { changed, files, packed },
        },
      ];
    }
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

/** docs/charts.md lists these. */
function isStatedDifference(
  own: ReturnType<typeof ours>,
  stderr: string,
  helm: 3 | 4,
  texts: readonly string[],
  archives: readonly Buffer[],
): boolean {
  if (own.kind === 'faulty-values')
    return helm === 3 && texts.some((text) => text.includes('\n---'));
  if (own.kind === 'failed')
    return (
      own.message.includes('is not a whole gzipped tar archive') && archives.some(hasDamagedGzip)
    );
  return (
    /is not valid against metaschema|json-pointer in|anchor in .* not found/.test(stderr) ||
    (own.text.includes(unknownText) && stderr.includes('YAML parse error'))
  );
}

function hasDamagedGzip(archive: Buffer): boolean {
  try {
    gunzipSync(archive);
    return false;
  } catch {
    return true;
  }
}

function errorIn(stderr: string): string {
  return /Error: (.*?)(\n\s*(Use --debug|COMBINED)|$)/s.exec(stderr)?.[1]?.trim() ?? stderr;
}
