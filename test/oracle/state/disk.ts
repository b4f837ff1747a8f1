import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import type { Files } from '../../../server/src/state';

const attempt = <T>(work: () => T): T | undefined => {
  try {
    return work();
  } catch {
    return undefined;
  }
};

export const disk: Files = {
  stat(path) {
    const found = attempt(() => statSync(path));
    return !found ? 'missing' : found.isDirectory() ? 'folder' : 'file';
  },
  read(path) {
    const kind = disk.stat(path);
    if (kind !== 'file') return { problem: kind };
    const text = readFileSync(path, 'utf8');
    return text.startsWith('\uFEFF') ? { text: text.slice(1), encoding: 'utf-8-bom' } : { text };
  },
  list: (path) => attempt(() => readdirSync(path)),
  realPath: (path) => attempt(() => realpathSync(path)) ?? path,
};
