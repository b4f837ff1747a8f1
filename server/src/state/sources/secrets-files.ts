// Reads what is under `secrets`. sops leaves keys readable, so the keys are known and no value is.
import { cached } from '../../../../common/src/collections';
import { secretReference } from '../../../../common/src/secrets';
import { OpenMap, Unknown, type ValueMap } from '../../template';
import { isTemplateName } from '../../text/paths';
import type { Origin } from '../../text/spans';
import type { YamlNode } from '../../yaml';
import type { Load, PathRole, ValuesFile, Written } from '../model';
import { unknownAt } from '../model/marks';
import { inlineValues } from '../values/convert';
import { copyEntries, withUnknownLeaves, withUnknownValues } from '../values/merge';
import { protectionOf, type Protection } from '../values/protection';
import type { LoadNotes } from './load-notes';
import { readText, resolveReference, unknownContentOfPath } from './references';
import { evaluatePlain, readValuesFile, unknownLayer } from './values-files';

type SecretsRole = Extract<PathRole, `${string}-secrets`>;

/** A secrets file as it is written. Never show its values: they may be in clear. */
export interface SecretsFile extends ValuesFile {
  readonly protection: Protection;
}

export function loadSecrets(
  notes: LoadNotes,
  role: SecretsRole,
  path: Written<string>,
  handler: Written<string> | undefined,
): ValueMap[] {
  const reference = resolveReference(notes, role, path, handler);
  const unknownContent = unknownContentOfPath(reference);
  if (unknownContent) return [unknownLayer(notes.reader, unknownContent)];
  return reference.files.map((file) => loadSecretsFile(notes, role, file, path.origin));
}

/** A map in place of a path, which helmfile writes to a file and has decrypted. */
export function inlineSecrets(node: YamlNode): ValueMap {
  const { values } = inlineValues(node, 'release-values');
  return layerOf(values, protectionOf('', [node]), node.origin, false);
}

export function readSecretsFile(load: Load, file: string): SecretsFile | undefined {
  const read = readValuesFile(load, file);
  return read && withProtection(read);
}

const protectedFiles = new WeakMap<ValuesFile, SecretsFile>();

function withProtection(file: ValuesFile): SecretsFile {
  return cached(protectedFiles, file, () => ({
    ...file,
    protection: protectionOf(file.text, file.documents, file.values instanceof OpenMap),
  }));
}

function loadSecretsFile(notes: LoadNotes, role: SecretsRole, file: string, namedAt: Origin) {
  const { reader } = notes;
  const content = readText(notes, file, namedAt);
  if (content instanceof Unknown) return unknownLayer(reader, content);
  const use = role === 'release-secrets' ? 'release-values' : 'state-values';
  const read = withProtection(evaluatePlain(reader, file, content, use).file);
  return reader.step(`secrets ${file}`, [read, namedAt.file, namedAt.start], () => {
    if (file.endsWith('.hcl')) return unreadable(namedAt);
    // Only a release's secrets are rendered, after they are decrypted.
    const isRendered = use === 'release-values' && isTemplateName(file) && read.text.includes('{{');
    return layerOf(read.values, read.protection, namedAt, isRendered);
  });
}

function layerOf(values: ValueMap, { kind }: Protection, namedAt: Origin, isRendered: boolean) {
  if (values instanceof OpenMap) return unreadable(namedAt);
  if (kind === 'sops') {
    const own = copyEntries(values, (value, key) => (key === 'sops' ? undefined : value));
    return withUnknownLeaves(own, unknownAt('secret', namedAt));
  }
  if (kind !== 'references' && (kind !== 'none' || values.size === 0)) return unreadable(namedAt);
  const mayAddKeys = isRendered || hasReferenceAsKey(values);
  const hide = mayAddKeys ? withUnknownValues : withUnknownLeaves;
  return hide(values, unknownAt('otherSecret', namedAt));
}

function unreadable(namedAt: Origin): ValueMap {
  return new OpenMap(unknownAt('unreadableSecrets', namedAt));
}

/** Such a key is replaced by all the entries that it leads to. */
function hasReferenceAsKey(map: ValueMap): boolean {
  return [...map].some(
    ([key, value]) =>
      secretReference.test(key) || (value instanceof Map && hasReferenceAsKey(value)),
  );
}
