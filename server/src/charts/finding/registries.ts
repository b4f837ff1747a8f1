// Finds a chart from an OCI registry: in helmfile's cache, or else among what we have had Helm fetch.
// We never write to helmfile's cache, since a sync installs what lies there without a second look.
import {
  hostOf,
  type ChartLocation,
  type ChartVersion,
  type WantedChart,
} from '../../../../common/src/chart-protocol';
import { nameOf } from '../../text/paths';
import type { FileCache } from './file-cache';
import { sha256, type HelmFolders } from './helm-folders';
import { isExact, newestFirst } from './versions';

export class Registries {
  constructor(
    private readonly files: FileCache,
    private readonly folders: HelmFolders,
  ) {}

  locate(wanted: WantedChart): ChartLocation {
    const { alias, name, version } = wanted;
    const unpacked = this.unpacked(wanted);
    if (unpacked) return { kind: 'cached', path: unpacked };
    const fileName = isExact(version) ? `${nameOf(name)}-${version}` : sha256(version);
    const download = { version, path: `${this.folderOf(wanted)}/${fileName}.tgz` };
    const { path } = download;
    if (this.files.stat(path) !== 'file') {
      const reason = `Helm has not pulled ${`${alias}/${name} ${version}`.trim()}`;
      return { kind: 'absent', reason, download };
    }
    const isFixed = isExact(version) || version.includes('@');
    return isFixed ? { kind: 'cached', path } : { kind: 'cached', path, download };
  }

  /** Helm cannot list a registry's tags, so these are the versions that were fetched, newest first. */
  versionsOf(wanted: Omit<WantedChart, 'version'>): ChartVersion[] | undefined {
    const prefix = `${nameOf(wanted.name)}-`;
    const own = (this.files.list(this.folderOf(wanted)) ?? []).flatMap((file) =>
      file.startsWith(prefix) && file.endsWith('.tgz') ? file.slice(prefix.length, -4) : [],
    );
    const unpacked = (wanted.unpackedIn && this.files.list(wanted.unpackedIn)) || [];
    const versions = [...own, ...unpacked.filter((name) => !name.endsWith('.lock'))];
    const entries = [...new Set(versions)].filter(isExact).map((version) => ({ version }));
    return entries.length > 0 ? newestFirst(entries) : undefined;
  }

  /** Whether the registry has ever been asked for the chart's newest version. */
  knowsNewest(wanted: WantedChart): boolean {
    return this.locate({ ...wanted, version: '', unpackedIn: undefined }).kind === 'cached';
  }

  isFamiliar(url: string | undefined): boolean {
    return this.files.stat(this.hostFolder(url)) === 'folder';
  }

  private unpacked({ unpackedIn, name, version }: WantedChart): string | undefined {
    if (!unpackedIn) return undefined;
    const written = version.replace(/@.*/s, '').replace(/[=><!|~^ ,*]/g, '_');
    const folder = written ? `${unpackedIn}/${written}` : unpackedIn;
    // It takes the first chart that it finds there. With no version, that may be any that it has pulled.
    return (this.files.list(folder) ?? [])
      .flatMap((entry) => [`${folder}/${entry}`, `${folder}/${entry}/${nameOf(name)}`])
      .find((candidate) => this.files.stat(`${candidate}/Chart.yaml`) === 'file');
  }

  private folderOf({ url, name }: Omit<WantedChart, 'version'>): string {
    return `${this.hostFolder(url)}/${sha256(`${url}/${name}`).slice(0, 32)}`;
  }

  private hostFolder(url: string | undefined): string {
    return `${this.folders.ownCache}/${sha256(hostOf(url)).slice(0, 32)}`;
  }
}
