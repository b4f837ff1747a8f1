// Cuts what the templates gave into manifests, and puts them in the order in which Helm prints them.
import { compareText, replacePlaceholders, unknownInText, type Unknown } from '../../template';
import { linesOf } from '../../text/lines';
import { entryOf, type YamlNode } from '../../yaml';
import { ChartError } from '../model/chart';
import { helmHas } from '../model/helm-versions';
import { readYaml } from '../model/yaml';
import type { RenderedFile } from './templates';

export interface Manifest {
  /** Helm's name for the template that made it. */
  readonly source: string;
  /** It may hold placeholders. */
  readonly text: string;
  readonly kind: string;
  readonly isHook: boolean;
  /** Set where some or all of its template's text depends on an unknown condition. */
  readonly unknownCondition?: Unknown;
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

export function manifestsOf(files: readonly RenderedFile[], helmVersion: string): Manifest[] {
  const keepsBlanks = helmHas(helmVersion, 'keepsTrailingBlanks');
  const manifests = files
    .filter(({ name }) => !name.endsWith('NOTES.txt'))
    .sort((a, b) => compareText(a.name, b.name))
    .flatMap((file) => {
      const documents = file.text
        .trimStart()
        .split(/(?:^|\n)---\s*/)
        .map((text, index, all) =>
          keepsBlanks && index === all.length - 1 ? text.trimStart() : text.trim(),
        );
      return documents.filter(Boolean).flatMap((text) => manifestOf(file, text) ?? []);
    });

  const order = [...installOrder, ...(helmHas(helmVersion, 'ordersWebhooks') ? webhookKinds : [])];
  const rankOf = ({ kind }: Manifest) =>
    order.includes(kind) ? order.indexOf(kind) : order.length;
  return manifests.sort(
    (a, b) =>
      Number(a.isHook) - Number(b.isHook) || rankOf(a) - rankOf(b) || compareText(a.kind, b.kind),
  );
}

/** As `helm template` prints them, with `<unknown>` in place of each unknown. */
export function printManifests(manifests: readonly Manifest[]): string {
  return manifests
    .map(({ source, text }) => `---\n# Source: ${source}\n${replacePlaceholders(text)}\n`)
    .join('');
}

function manifestOf(
  { name: source, unknownCondition }: RenderedFile,
  text: string,
): Manifest | undefined {
  const {
    documents: [root],
    fault,
  } = readYaml(text);
  const field = (...keys: string[]) =>
    keys.reduce((node: YamlNode | undefined, key) => entryOf(node, key)?.value, root);
  const textOf = (node: YamlNode | undefined) => (node?.kind === 'scalar' ? node.text : undefined);

  const problem = fault && fault.kind !== 'limit' ? fault : misshapen(field);
  // An unknown may stand for the very text that makes it valid.
  if (problem && !unknownCondition && !unknownInText(text)) {
    const line = linesOf(text).positionAt(problem.start).line + 1;
    throw new ChartError(
      `${source} gives no valid manifest, at line ${line} of its output. ${problem.message}`,
    );
  }
  const events = textOf(field('metadata', 'annotations', 'helm.sh/hook'))?.split(',');
  if (events?.some((event) => !hookEvent.test(event) && !unknownInText(event))) return undefined;
  return {
    source,
    text,
    kind: textOf(field('kind')) ?? '',
    isHook: events !== undefined,
    unknownCondition,
  };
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
