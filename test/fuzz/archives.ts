// Packs a chart as Helm does, and damages the archive as a bad download or a strange packer would.
import { gzipSync } from 'node:zlib';
import { Header, type HeaderData } from 'tar/header';
import type { Random } from './random';

const block = 512;

export type ArchiveEntry = HeaderData & { text?: string | Buffer };

export function tarOf(entries: readonly ArchiveEntry[]): Buffer {
  const blocks = entries.flatMap(({ text = '', ...data }) => {
    const [head, body] = [Buffer.alloc(block), Buffer.from(text)];
    new Header({ type: 'File', mode: 0o644, size: body.length, ...data }).encode(head);
    return [head, body, Buffer.alloc(-body.length & (block - 1))];
  });
  return Buffer.concat([...blocks, Buffer.alloc(2 * block)]);
}

const ODD_ENTRIES: ArchiveEntry[] = [
  { path: 'app/templates/', type: 'Directory' },
  { path: 'app/empty.txt' },
  { path: 'app/./templates//odd.yaml', text: 'kind: Odd\n' },
  { path: 'app\\templates\\windows.yaml', text: 'kind: Windows\n' },
  { path: 'other/templates/beside.yaml', text: 'kind: Beside\n' },
  { path: 'app/values.yaml', text: 'again: 1\n' },
  { path: 'app/templates/a.yaml', text: 'kind: Again\n' },
  { path: 'app/../outside.yaml', text: 'a: 1\n' },
  { path: 'app/link', type: 'SymbolicLink', linkpath: 'values.yaml' },
  { path: 'app/charts/empty.tgz' },
  { path: 'app/charts/README.md', text: 'Words.\n' },
  { path: 'Chart.yaml', text: 'name: top\n' },
  { path: 'loose.txt', text: 'a\n' },
];

/** `files` are by their paths within the chart. Half of the archives are sound. */
export function archiveOf(random: Random, files: Record<string, string>): Buffer {
  const entries = Object.entries(files).map(([name, text]) => ({ path: `app/${name}`, text }));
  const whole = tarOf(entries);
  const cut = (bytes: Buffer) => bytes.subarray(0, random.below(bytes.length));
  switch (random.below(12)) {
    case 0:
      return cut(gzipSync(whole));
    case 1:
      return gzipSync(cut(whole));
    case 2:
      return flipped(random, gzipSync(whole), 10);
    case 3:
      return gzipSync(flipped(random, whole, 0, block));
    case 4:
    case 5:
      return gzipSync(tarOf([...entries, random.pick(ODD_ENTRIES)]));
    default:
      return gzipSync(whole);
  }
}

function flipped(random: Random, bytes: Buffer, from: number, to = bytes.length): Buffer {
  const copy = Buffer.from(bytes);
  copy[from + random.below(to - from)] ^= 1 << random.below(8);
  return copy;
}
