// The fields that `.Release` is made of. They may refer to each other, so helmfile renders them
// again and again until they stop changing.
import type { YamlEntry } from '../../yaml';
import { anyKey } from '../marks';
import type { Effective } from '../model';
import type { ReleaseData } from '../rendering';
import { rawText, textOf } from '../written';
import type { FieldRenderer, View } from './field-renderer';
import type { Declared } from './inherit';

export type IdentityKey = 'name' | 'namespace' | 'chart' | 'version';

const mostRounds = 6;

/** Without one of these, a template cannot get at `.Release`, and one round settles it. */
const mayReadRelease = /Release|\.(?!\w)|\$(?!\w)/;

export function settle(
  renderer: FieldRenderer,
  { fields, hidden }: Declared,
  labels: ReadonlyMap<string, YamlEntry>,
  context: Effective,
): { view: View; isSettled: boolean } {
  const texts = new Map<string, string>();
  for (const [key, { value }] of labels) texts.set(key, textOf(value) ?? '');
  const textUnder = (key: IdentityKey) =>
    textOf(fields.get(key)?.value) ?? (hidden.get(key) ?? hidden.get(anyKey))?.placeholder() ?? '';
  const stage = (field: (key: IdentityKey) => string, labelTexts: typeof texts): ReleaseData => ({
    name: field('name'),
    chart: field('chart'),
    namespace: field('namespace'),
    version: field('version'),
    kubeContext: rawText(context),
    labels: labelTexts,
    nodeOf: (key) => (key === 'kubeContext' ? context.node : fields.get(key)?.value),
    nodeOfLabel: (key) => labels.get(key)?.value,
  });

  const written = stage(textUnder, texts);
  const hasLabelTemplates = someText(texts.values(), (text) => text.includes('{{'));
  const readsRelease = (text: string) => text.includes('{{') && mayReadRelease.test(text);
  const repeats =
    someText([written.name, written.chart, written.namespace, written.version], readsRelease) ||
    (hasLabelTemplates && someText(texts.values(), readsRelease));

  let view: View = { release: written, renders: [] };
  for (let round = 0; round < mostRounds; round++) {
    const before = view;
    const render = (text: string, entry: YamlEntry | undefined) =>
      entry ? renderer.render(text, entry.value, before) : text;
    const release = stage(
      (key) => render(written[key], fields.get(key)).trim(),
      hasLabelTemplates
        ? new Map([...texts].map(([key, text]) => [key, render(text, labels.get(key))]))
        : texts,
    );
    if (!repeats) return { view: { release, renders: before.renders }, isSettled: true };
    if (isSame(release, before.release)) return { view: before, isSettled: true };
    view = { release, renders: [] };
  }
  return { view, isSettled: false };
}

function someText(texts: Iterable<string>, test: (text: string) => boolean): boolean {
  for (const text of texts) if (test(text)) return true;
  return false;
}

function isSame(first: ReleaseData, second: ReleaseData): boolean {
  return (
    first.name === second.name &&
    first.chart === second.chart &&
    first.namespace === second.namespace &&
    first.version === second.version &&
    (first.labels === second.labels ||
      [...first.labels].every(([key, value]) => second.labels.get(key) === value))
  );
}
