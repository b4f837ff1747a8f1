// Recognizes well-known errors of Helm and helmfile, and says what helps.
import { conflictsIn, describeConflicts } from '../plan/model/conflicts';
import { outsidePlanPath } from './gate/kubeconfig-overlay';

/** What a known error of Helm's or helmfile's means, and what helps. */
interface Advice {
  sentence: string;
  help:
    'recover' | 'retry' | 'retry-serially' | 'check-setup' | 'open-declaration' | 'allow-context';
}

const known: [RegExp, Advice['help'], string][] = [
  [
    new RegExp(outsidePlanPath),
    'allow-context',
    'A hook or a template used a context that is not in the plan. If it should, name that context in helmfileWorkspace.guards.extraContexts.',
  ],
  [
    /Failed to get the data key|Error getting data key/,
    'check-setup',
    'sops lacks a key. Set SOPS_AGE_KEY_FILE, or what your kind of key needs, in helmfileWorkspace.env.',
  ],
  [
    /could not be decrypted: .*not found|plugin secrets not installed/,
    'check-setup',
    'sops or the plugin helm-secrets is missing.',
  ],
  [
    /another operation .* is in progress/,
    'recover',
    'An earlier install, upgrade or rollback never finished, or is still running.',
  ],
  [
    /has no deployed releases/,
    'recover',
    'The release has no good revision to upgrade, as after an uninstall that was cut short.',
  ],
  [
    /cannot re-?use a name that is still in use/,
    'recover',
    'A record of an earlier release with this name is in the way.',
  ],
  [
    /invalid ownership metadata/,
    'open-declaration',
    'An object of the chart exists already and is not this release’s. Delete it, or set takeOwnership.',
  ],
  [
    /field is immutable|updates to statefulset spec for fields other than/,
    'open-declaration',
    'The change touches a field that Kubernetes cannot update. The object must be deleted first.',
  ],
  [
    /no matches for kind|resource mapping not found/,
    'open-declaration',
    'The cluster does not serve a kind that the chart uses. Install its CRD first, and add it to needs.',
  ],
  [
    /execution error at|parse error at|YAML parse error|don't meet the specifications of the schema/,
    'open-declaration',
    'The chart cannot be rendered with these values.',
  ],
  [
    /Unauthorized|provide credentials|getting credentials/,
    'check-setup',
    'The cluster did not accept your credentials. Log in again.',
  ],
  [/unknown flag: --client/, 'check-setup', 'This helmfile is too old for Helm 4.'],
  [/is forbidden: User/, 'check-setup', 'Your account lacks a right that this release needs.'],
  [
    /too many requests|rate limiter|the object has been modified|etcdserver: request timed out|too many open files/i,
    'retry-serially',
    'The cluster was too busy, or releases got in each other’s way.',
  ],
  [
    /cluster unreachable|connection refused|no such host/i,
    'check-setup',
    'A server could not be reached.',
  ],
  [
    /was not found\. Install it|executable file not found|unknown command "\w+" for "helm"/,
    'check-setup',
    'A program or a Helm plugin is missing.',
  ],
  [
    /timed out waiting for the condition|context deadline exceeded|not ready/,
    'retry',
    'A hook or a workload was not ready within the timeout.',
  ],
];

export function adviceFor(reason: string): Advice | undefined {
  const conflicts = conflictsIn(reason);
  if (conflicts.length > 0) {
    const sentence = `Helm will not overwrite ${describeConflicts(conflicts)}. Take the fields back, or make the values agree with the cluster.`;
    return { help: 'recover', sentence };
  }
  const [, help, sentence] = known.find(([pattern]) => pattern.test(reason)) ?? [];
  return help && sentence ? { help, sentence } : undefined;
}
