// Hides in a report the secrets that its two sides know, and whatever has the shape of a credential.
import type { ChangeReport, Difference } from '../../../common/src/changes-protocol';
import { secretsIn } from '../programs/find-secrets';
import { documentsOf } from '../programs/helm-values';
import { createMask, maskableParts, type Mask } from '../programs/mask';
import { parseJson } from '../util/untyped';

/** The manifests of its objects stay as they are. Show them only through `mask`. */
export function maskedReport(found: ChangeReport): { report: ChangeReport; mask: Mask } {
  const manifests = found.changes
    .flatMap(({ objects = [] }) => objects)
    .flatMap(({ kind, before, after }) => (kind === 'Secret' ? [before ?? '', after ?? ''] : []));
  const inSecrets = [...new Set(manifests)]
    .flatMap((text) => secretsIn(documentsOf(text), 'ordinary'))
    .flatMap(({ text, named }) => maskableParts(text, named));
  // These are shown anyway. Masking one would garble every line, and give the secret away.
  const names = new Set(found.changes.flatMap((one) => [one.name, one.namespace, one.environment]));
  const secrets = [...found.secrets, ...inSecrets].filter((secret) => !names.has(secret));
  const mask = createMask({ env: {}, args: [] }, secrets);

  // A value is on one line, where its own line breaks are escaped. Shapes are found line by line.
  const side = (text: string | undefined) => {
    const quoted = text?.startsWith('"') && parseJson(text);
    return typeof quoted === 'string' ? JSON.stringify(mask(quoted)) : text && mask(text);
  };
  const masked = ({ key, before, after }: Difference) => ({
    key: mask(key),
    before: side(before),
    after: side(after),
  });
  const changes = found.changes.map((change) => ({
    ...change,
    settings: change.settings.map(masked),
    values: change.values.map(masked),
    objects: change.objects?.map((object) => ({
      ...object,
      kind: mask(object.kind),
      name: mask(object.name),
      fields: object.fields.map(mask),
    })),
    notes: change.notes.map(mask),
  }));
  const [problems, notes] = [found.problems.map(mask), found.notes.map(mask)];
  return { report: { ...found, changes, problems, notes, secrets: [] }, mask };
}
