// Renders the fields that `.Release` is made of: the name, namespace, chart, version and labels.
// They may refer to each other, so helmfile renders them again and again until they stop changing.
import { hasActions } from '../../template';
import type { YamlEntry, YamlNode } from '../../yaml';
import { rawText, textOf, type Effective } from '../model';
import { unknownContentIn } from '../model/spec';
import type { ReleaseData } from '../values/template-data';
import type { FieldRenderer, ReleaseStage } from './field-renderer';
import type { DeclaredRelease } from './inherit';

export type IdentityKey = 'name' | 'namespace' | 'chart' | 'version';

const mostRounds = 6;

/** A template without one of these cannot get at `.Release`, so one round is enough for it. */
const mayReadRelease = /Release|\.(?!\w)|\$(?!\w)/;

export function renderIdentity(
  renderer: FieldRenderer,
  node: YamlNode,
  declared: DeclaredRelease,
  labels: ReadonlyMap<string, YamlEntry>,
  context: Effective,
): { view: ReleaseStage; isSettled: boolean } {
  const { fields } = declared;
  const texts = new Map<string, string>();
  for (const [key, { value }] of labels) texts.set(key, textOf(value) ?? '');
  const textUnder = (key: IdentityKey) =>
    textOf(fields.get(key)?.value) ?? unknownContentIn(declared, key)?.placeholder() ?? '';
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
  const labelTemplates = [...texts.values()].filter(hasActions);
  const readsRelease = (text: string) => hasActions(text) && mayReadRelease.test(text);
  const { name, chart, namespace, version } = written;
  const repeats = [name, chart, namespace, version, ...labelTemplates].some(readsRelease);

  let view: ReleaseStage = { release: written, renders: [] };
  for (let round = 0; round < mostRounds; round++) {
    const before = view;
    const render = (text: string, entry: YamlEntry | undefined) =>
      renderer.render(text, entry?.value ?? node, before);
    const release = stage(
      (key) => render(written[key], fields.get(key)).trim(),
      labelTemplates.length > 0
        ? new Map([...texts].map(([key, text]) => [key, render(text, labels.get(key))]))
        : texts,
    );
    if (!repeats) return { view: { release, renders: before.renders }, isSettled: true };
    if (isSame(release, before.release)) return { view: before, isSettled: true };
    view = { release, renders: [] };
  }
  return { view, isSettled: false };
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

const releaseNamePattern = /^[a-z\d]([-a-z\d]*[a-z\d])?(\.[a-z\d]([-a-z\d]*[a-z\d])?)*$/;

/** Whether Helm takes the name. helmfile loads any. */
export function isValidReleaseName(name: string): boolean {
  return name.length <= 53 && releaseNamePattern.test(name);
}
