// Unpacks a chart's archive in memory.
import { posix } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Header } from 'tar/header';
import { Pax } from 'tar/pax';
import { ChartError, chartLimits, tooLarge, type Allowance, type ChartFile } from '../model/chart';

const block = 512;

/** What tar adds to each file, at most: a header, padding, and a long name. */
const overhead = 3072;

/** The files below the archive's one top folder. `path` is that of the archive. */
export function unpack(archive: Buffer, path: string, allowance: Allowance): ChartFile[] {
  const files = entriesIn(gunzip(archive, path, allowance), path);
  const unpacked = Array.from(files, ([written, bytes]) => {
    const name = nameWithin(written, path);
    allowance.take(name, bytes.length);
    return [name, { name, path: `${path}/${name}`, bytes }] as const;
  });
  if (unpacked.length === 0) throw notAnArchive(path);
  // Of two files with one name, the later counts.
  return [...new Map(unpacked).values()];
}

/** The library reads each header. Its parser would also make a stream of each file, at several times the cost. */
function* entriesIn(tar: Buffer, path: string): Iterable<[name: string, bytes: Buffer]> {
  let longName: string | undefined;
  for (let offset = 0; offset < tar.length;) {
    if (offset + block > tar.length) throw notAnArchive(path);
    const header = headerAt(tar, offset, path);
    // Two empty blocks end an archive, and Helm refuses half of the second.
    if (header.nullBlock && tar.length > offset + block && tar.length < offset + 2 * block)
      throw notAnArchive(path);
    if (header.nullBlock) return;
    const { type, size = 0 } = header;
    const bytes = tar.subarray(offset + block, offset + block + size);
    if (!header.cksumValid || bytes.length !== size) throw notAnArchive(path);
    offset += block + Math.ceil(size / block) * block;
    if (type === 'ExtendedHeader') longName = Pax.parse(bytes.toString()).path;
    else if (type === 'NextFileHasLongPath') longName = bytes.toString().replace(/\0.*/s, '');
    else if (type !== 'GlobalExtendedHeader' && type !== 'NextFileHasLongLinkpath') {
      if (type !== 'Directory') yield [String(longName ?? header.path), bytes];
      longName = undefined;
    }
  }
}

function headerAt(tar: Buffer, offset: number, path: string): Header {
  try {
    return new Header(tar, offset);
  } catch {
    throw notAnArchive(path);
  }
}

function gunzip(archive: Buffer, path: string, allowance: Allowance): Buffer {
  try {
    return gunzipSync(archive, {
      maxOutputLength: allowance.bytes + overhead * chartLimits.files,
      // An archive ends with its unpacked size. One chunk of that size spares joining many.
      // It may lie, so no more is set aside than text of its length usually unpacks to.
      chunkSize:
        Math.min(archive.readUInt32LE(archive.length - 4), 32 * archive.length, allowance.bytes) +
        64,
    });
  } catch (error) {
    const isTooLarge = (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE';
    throw isTooLarge ? tooLarge('it', chartLimits.size) : notAnArchive(path);
  }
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
