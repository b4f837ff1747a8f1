// Cuts what the templates gave into manifests, and puts them in the order in which Helm prints them.
import {
  compareText,
  replacePlaceholders,
  unknownInText,
  type SourceMap,
  type Unknown,
} from '../../template';
import { linesOf } from '../../text/lines';
import { spanOf, type Span } from '../../text/spans';
import { entryOf, type YamlNode } from '../../yaml';
import { helmHas } from '../model/helm-versions';
import { readYaml } from '../model/yaml';
import { hasKnownSpec, misprintsIn, type Misprint } from './string-fields';

export interface Manifest {
  /** Helm's name for the template that made it. */
  readonly source: string;
  /** It may hold placeholders. */
  readonly text: string;
  /** Where it starts in its template's output. */
  readonly start: number;
  readonly kind: string;
  readonly isHook: boolean;
  /** Set where some or all of its template's text depends on an unknown condition. */
  readonly unknownCondition?: Unknown;
}

/** What Helm makes of the output of one template. */
export interface Manifests {
  readonly manifests: readonly Manifest[];
  /** The first thing that makes one of them invalid. */
  readonly problem?: {
    readonly message: string;
    /** From 1, within its manifest. */
    readonly line: number;
    /** What printed it. */
    readonly span: Span;
    /** False where the output has an unknown, which may stand for the very text that makes it valid. */
    readonly isCertain: boolean;
  };
  /** Those that do not depend on an unknown condition. */
  readonly misprints: readonly Misprint[];
}

interface RenderedFile {
  readonly name: string;
  readonly text: string;
  readonly map: Pick<SourceMap, 'unknownRegions' | 'unknownConditionAt'>;
  readonly sourceAt: (offset: number) => Span;
  /** Set where an unknown decides whether its chart takes part. */
  readonly unknownCondition: Unknown | undefined;
}

const installOrder = (
  'PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy PodDisruptionBudget ' +
  'ServiceAccount Secret SecretList ConfigMap StorageClass PersistentVolume PersistentVolumeClaim ' +
  'CustomResourceDefinition ClusterRole ClusterRoleList ClusterRoleBinding ClusterRoleBindingList Role ' +
  'RoleList RoleBinding RoleBindingList Service DaemonSet Pod ReplicationController ReplicaSet Deployment ' +
  'HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass Ingress APIService'
).split(' ');
const webhookKinds = ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'];

/** Helm drops a hook that names any other event. */
const hookEvent = /^\s*((pre|post)-(install|delete|upgrade|rollback)|test|test-success)\s*$/i;

export function manifestsIn(
  file: RenderedFile,
  { keepsBlanks, seeksMisprints }: Record<'keepsBlanks' | 'seeksMisprints', boolean>,
): Manifests {
  const manifests: Manifest[] = [];
  const misprints: Misprint[] = [];
  let problem: Manifests['problem'];
  const { name: source, map } = file;
  const unknownCondition = file.unknownCondition ?? map.unknownRegions[0]?.unknown;
  const lineAt = (offset: number) => linesOf(file.text).positionAt(offset).line;
  for (const { start, text } of source.endsWith('NOTES.txt')
    ? []
    : documentsIn(file.text, keepsBlanks)) {
    const { root, fault, kind, events } = readManifest(text, seeksMisprints);
    const isThere = (offset: number) =>
      !file.unknownCondition && !map.unknownConditionAt(start + offset);
    const isCertain = fault !== undefined && !unknownCondition && !unknownInText(text);
    if (fault && isThere(fault.start) && (!problem || (isCertain && !problem.isCertain))) {
      const at = start + fault.start;
      const line = lineAt(at) - lineAt(start) + 1;
      problem = { message: fault.message, line, span: spanOf(file.sourceAt(at)), isCertain };
    }
    if (events?.some((event) => !hookEvent.test(event) && !unknownInText(event))) continue;
    manifests.push({
      source,
      text,
      start,
      kind,
      isHook: events !== undefined,
      unknownCondition,
    });
    if (seeksMisprints && !fault)
      misprints.push(...misprintsIn(root).filter((one) => isThere(one.start)));
  }
  return { manifests, problem, misprints };
}

function documentsIn(output: string, keepsBlanks: boolean): { start: number; text: string }[] {
  let start = output.length - output.trimStart().length;
  const parts = output.slice(start).split(/((?:^|\n)---\s*)/);
  return parts.flatMap((part, index) => {
    const text = keepsBlanks && index === parts.length - 1 ? part.trimStart() : part.trim();
    const at = start + part.length - part.trimStart().length;
    start += part.length;
    // Every other part is a separator.
    return index % 2 === 0 && text ? { start: at, text } : [];
  });
}

export function inHelmsOrder(manifests: readonly Manifest[], helmVersion: string): Manifest[] {
  const order = [...installOrder, ...(helmHas(helmVersion, 'ordersWebhooks') ? webhookKinds : [])];
  const rankOf = ({ kind }: Manifest) =>
    order.includes(kind) ? order.indexOf(kind) : order.length;
  return manifests.toSorted(
    (a, b) =>
      Number(a.isHook) - Number(b.isHook) ||
      rankOf(a) - rankOf(b) ||
      compareText(a.kind, b.kind) ||
      compareText(a.source, b.source),
  );
}

/** As `helm template` prints them, with `<unknown>` in place of each unknown. */
export function printManifests(manifests: readonly Manifest[]): string {
  return manifests
    .map(({ source, text }) => `---\n# Source: ${source}\n${replacePlaceholders(text)}\n`)
    .join('');
}

function readManifest(text: string, seeksMisprints: boolean) {
  // Most of what charts print is under `spec`, which only the search for misprints reads.
  const unread = seeksMisprints && !isCustomOrDefinition(text) ? undefined : 'spec';
  const {
    documents: [root],
    fault,
  } = readYaml(text, '', true, unread);
  const field = (...keys: string[]) =>
    keys.reduce((node: YamlNode | undefined, key) => entryOf(node, key)?.value, root);
  const textOf = (node: YamlNode | undefined) => (node?.kind === 'scalar' ? node.text : undefined);

  return {
    root,
    fault: fault && fault.kind !== 'limit' ? fault : misshapen(field),
    kind: textOf(field('kind')) ?? '',
    events: textOf(field('metadata', 'annotations', 'helm.sh/hook'))?.split(','),
  };
}

function isCustomOrDefinition(manifest: string): boolean {
  const apiVersion = /^apiVersion: +([\w./-]+)$/m.exec(manifest)?.[1];
  const kind = /^kind: +(\w+)$/m.exec(manifest)?.[1];
  return apiVersion !== undefined && kind !== undefined && !hasKnownSpec(apiVersion, kind);
}

/** Helm reads only these few fields, and fails if one is of another type. */
function misshapen(field: (...keys: string[]) => YamlNode | undefined) {
  const annotations = field('metadata', 'annotations');
  const maps = [[], ['metadata'], ['metadata', 'annotations']];
  const scalars = [
    ['apiVersion'],
    ['kind'],
    ['metadata', 'name'],
    ...(annotations?.kind === 'map'
      ? annotations.entries.map(({ key }) => ['metadata', 'annotations', key.text])
      : []),
  ];
  for (const path of [...maps, ...scalars]) {
    const [node, isMap] = [field(...path), maps.includes(path)];
    if (
      !node ||
      node.kind === (isMap ? 'map' : 'scalar') ||
      (node.kind === 'scalar' && node.value === null)
    )
      continue;
    const subject = path.length > 0 ? `\`${path.join('.')}\`` : 'It';
    return { start: node.start, message: `${subject} must be ${isMap ? 'a map' : 'a string'}.` };
  }
  return undefined;
}
