// Unpacks a chart's archive in memory.
import { posix } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Parser } from 'tar/parse';
import { ChartError, chartLimits, tooLarge, type Allowance, type ChartFile } from '../model/chart';

/** What tar adds to each file, at most: a header, padding, and a long name. */
const overhead = 3072;

/** The files below the archive's one top folder. `path` is that of the archive. */
export function unpack(archive: Buffer, path: string, allowance: Allowance): ChartFile[] {
  const files: ChartFile[] = [];
  let problem: Error | undefined;
  const parser = new Parser({
    strict: true,
    // The parser would otherwise unpack a second layer of compression, past our limit.
    brotli: false,
    zstd: false,
    onReadEntry(entry) {
      const chunks: Buffer[] = [];
      entry.on('data', (chunk) => chunks.push(chunk));
      entry.on('end', () => {
        if (entry.type !== 'Directory')
          files.push({
            name: entry.path,
            path,
            bytes: chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks),
          });
      });
    },
  });
  parser.on('error', (error: Error) => (problem ??= error));
  // Given all its input at once, the parser has ended when this returns.
  parser.end(gunzip(archive, path, allowance));
  if (problem || files.length === 0) throw notAnArchive(path);
  return files.map(({ name: written, bytes }) => {
    const name = nameWithin(written, path);
    allowance.take(name, bytes.length);
    return { name, path: `${path}/${name}`, bytes };
  });
}

function gunzip(archive: Buffer, path: string, allowance: Allowance): Buffer {
  let bytes: Buffer;
  try {
    bytes = gunzipSync(archive, {
      maxOutputLength: allowance.bytes + overhead * chartLimits.files,
    });
  } catch (error) {
    const isTooLarge = (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE';
    throw isTooLarge ? tooLarge('it', chartLimits.size) : notAnArchive(path);
  }
  if (bytes.toString('hex', 0, 2) === '1f8b') throw notAnArchive(path);
  return bytes;
}

function nameWithin(written: string, archive: string): string {
  const [, ...parts] = written.split(written.includes('\\') ? '\\' : '/');
  const name = posix.normalize(parts.join('/'));
  if (!/^(\.$|\.\.|\/|[a-z]:\/)/i.test(name)) return name;
  throw new ChartError(`${archive} has a file outside of its chart's folder: ${written}.`);
}

function notAnArchive(path: string): ChartError {
  return new ChartError(`${path} is not a whole gzipped tar archive. Fetch or package it again.`);
}
