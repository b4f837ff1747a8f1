// Unpacks and packs the payload of a Helm record, which is gzipped JSON in base64.
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { fieldAt, isMap, listAt, mapAt, textAt, textsAt, timeAt } from '../../util/untyped';
import { ClusterError } from '../model/errors';
import type { KubeObject } from '../model/objects';
import type { HelmHook, ReleasePayload } from '../model/releases';

/** A record holds 1 MB, which gzip can turn into a gigabyte. Real ones stay under 20 MB. */
const largestMegabytes = 64;

/** Gives Helm's own JSON whole, so that it can be written back. Throws a `damaged` error. */
export async function unpack(record: KubeObject): Promise<Record<string, unknown>> {
  const stored = textAt(record, 'data', 'release');
  const encoded = record.kind === 'Secret' ? Buffer.from(stored, 'base64').toString() : stored;
  const packed = Buffer.from(encoded, 'base64');
  let problem = 'is damaged';
  try {
    // Early versions of Helm did not compress records, and Helm still reads those.
    const compressed = packed[0] === 0x1f && packed[1] === 0x8b;
    const json = compressed
      ? await promisify(gunzip)(packed, { maxOutputLength: largestMegabytes * 1024 * 1024 })
      : packed;
    const release: unknown = JSON.parse(json.toString());
    if (isMap(release) && isMap(release.info)) return release;
  } catch (error) {
    if (error instanceof RangeError) problem = `unpacks to more than ${largestMegabytes} MB`;
  }
  throw new ClusterError('damaged', `Helm's record ${record.metadata.name} ${problem}.`);
}

/** The value for `data.release` in a record of this kind. */
export async function pack(release: Record<string, unknown>, kind: string): Promise<string> {
  const encoded = (await promisify(gzip)(JSON.stringify(release), { level: 9 })).toString('base64');
  return kind === 'Secret' ? Buffer.from(encoded).toString('base64') : encoded;
}

export function payloadOf(release: Record<string, unknown>): ReleasePayload {
  const { info } = release;
  const chart = fieldAt(release, 'chart', 'metadata');
  return {
    info: {
      description: textAt(info, 'description'),
      notes: textAt(info, 'notes'),
      lastDeployed: timeAt(info, 'last_deployed'),
      deleted: timeAt(info, 'deleted'),
    },
    chart: {
      name: textAt(chart, 'name'),
      version: textAt(chart, 'version'),
      appVersion: textAt(chart, 'appVersion'),
    },
    manifest: textAt(release, 'manifest'),
    config: mapAt(release, 'config'),
    hooks: listAt(release, 'hooks').map(hookOf),
    serverSide: textAt(release, 'apply_method') === 'ssa',
  };
}

function hookOf(hook: unknown): HelmHook {
  return {
    name: textAt(hook, 'name'),
    kind: textAt(hook, 'kind'),
    manifest: textAt(hook, 'manifest'),
    events: textsAt(hook, 'events'),
    lastRun: {
      phase: textAt(hook, 'last_run', 'phase'),
      startedAt: timeAt(hook, 'last_run', 'started_at'),
      completedAt: timeAt(hook, 'last_run', 'completed_at'),
    },
  };
}
