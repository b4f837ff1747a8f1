// Parses a rendered manifest into objects, the way Kubernetes reads YAML.
import { parseAllDocuments } from 'yaml';
import { isMap, listAt, textAt } from '../../util/untyped';
import { ClusterError } from './errors';
import type { KubeObject } from './objects';

/**
 * The objects of a rendered manifest, with the items of a `List` in its place. An object that has
 * only a `generateName` has an empty name. Throws a `damaged` error for text that is not YAML.
 */
export function parseManifest(text: string): KubeObject[] {
  // Kubernetes reads YAML 1.1: `0644` is octal, and `yes` is true. It keeps dates and `12:30` text.
  const documents = parseAllDocuments(text, {
    version: '1.1',
    uniqueKeys: false,
    customTags: (tags) =>
      tags.filter(
        (tag) =>
          typeof tag === 'string' || !(tag.tag.endsWith(':timestamp') || tag.format === 'TIME'),
      ),
  });
  return documents.flatMap((document) => {
    const [fault] = document.errors;
    // The parser's own message quotes the line, which may hold a secret.
    if (fault) {
      throw new ClusterError(
        'damaged',
        `Line ${fault.linePos?.[0].line ?? 1} of the manifest is not valid YAML.`,
      );
    }
    return objectsIn(document.toJS({ maxAliasCount: 10_000 }));
  });
}

/**
 * The manifest with only the `apiVersion`, `kind` and `metadata` of each object, which is many times
 * quicker to parse. A document that is not written in the everyday way is left whole, and so is a
 * Job that removes itself.
 */
export function outlineOf(manifest: string): string {
  const outline = (document: string) => {
    const sections = document.split(/^(?=[^\s#])/m);
    const kept = sections.filter((section) => /^(apiVersion|kind|metadata):\s/.test(section));
    const text = kept.join('');
    const keys = new Set(kept.map((section) => section[0]));
    const hasAlias = /[\s,[{]\*\S/.test(text);
    const isList = kept.some((section) => section.startsWith('kind') && section.includes('List'));
    const hasOddLine = sections.some((section) => /^[^\w\s#-]/.test(section));
    const plain = kept.length === 3 && keys.size === 3 && !hasAlias && !isList && !hasOddLine;
    return plain && !document.includes('ttlSecondsAfterFinished') ? `---\n${text}\n` : document;
  };
  return manifest
    .split(/^(?=---\s)/m)
    .map(outline)
    .join('');
}

function objectsIn(value: unknown): KubeObject[] {
  const kind = textAt(value, 'kind');
  if (!isMap(value) || !kind) return [];
  if (kind.endsWith('List') && Array.isArray(value.items))
    return listAt(value, 'items').flatMap(objectsIn);
  const metadata = {
    ...(isMap(value.metadata) ? value.metadata : {}),
    name: textAt(value, 'metadata', 'name'),
  };
  return [{ ...value, apiVersion: textAt(value, 'apiVersion'), kind, metadata }];
}
