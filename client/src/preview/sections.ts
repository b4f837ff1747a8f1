// Sorts what `helm template --include-crds` prints into ordinary objects, hooks and crds/.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { cached } from '../../../common/src/collections';
import { parseManifest } from '../cluster/model/manifest';
import type { KubeObject } from '../cluster/model/objects';
import { hookEvents } from './compare';

export interface Sections {
  objects: KubeObject[];
  hooks: KubeObject[];
  crds: KubeObject[];
}

const sectionStart = /^(?=---\r?\n# Source: )/m;
const fromCrdsFolder = /^---\r?\n# Source: [^/\n]+\/(charts\/[^/\n]+\/)*crds\//;

/** Parsing is slow, so a text that the record and the render have in common is parsed once. */
export class SectionReader {
  private readonly parsed = new Map<string, KubeObject[]>();

  /** `stored` are the objects of Helm's record. */
  async read(manifest: string, stored: KubeObject[] = []): Promise<Sections> {
    const sections: Sections = { objects: [], hooks: [], crds: [] };
    const installed = new Set(stored.filter(isDefinition).map(({ metadata }) => metadata.name));
    // helmfile adds a line break, which a last `|+` block would take for its own.
    for (const text of `${manifest.trimEnd()}\n`.split(sectionStart)) {
      // Definitions take seconds in all, during which the editor must go on.
      if (text.length > 20_000) await nextTurn();
      for (const object of this.parse(text)) {
        // A post-renderer may drop the comments, and then only the record tells where one is from.
        const isUntraced =
          stored.length > 0 &&
          !sectionStart.test(text) &&
          isDefinition(object) &&
          !installed.has(object.metadata.name);
        if (fromCrdsFolder.test(text) || isUntraced) sections.crds.push(object);
        else sections[hookEvents(object).length > 0 ? 'hooks' : 'objects'].push(object);
      }
    }
    return sections;
  }

  parse(text: string): KubeObject[] {
    return cached(this.parsed, text, () => parseManifest(text));
  }
}

function isDefinition({ kind }: KubeObject): boolean {
  return kind === 'CustomResourceDefinition';
}
