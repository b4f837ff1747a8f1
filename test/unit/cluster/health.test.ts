import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { healthOf } from '../../../client/src/cluster/objects/health/health';

const now = Date.parse('2030-01-01T00:01:00Z');

function judge(type: string, fields: string) {
  const [, apiVersion, kind] = /(.*)\/(.*)/.exec(type)!;
  return healthOf({ apiVersion, kind, metadata: { name: 'x' }, ...parse(`{${fields}}`) }, now);
}

const waiting = (reason: string) => `{name: main, state: {waiting: {reason: ${reason}}}}`;
const conditions = (...texts: string[]) => `status: {conditions: [{${texts.join('}, {')}}]}`;
const is = (type: string, status: string, reason = '') =>
  `type: ${type}, status: "${status}", reason: "${reason}"`;
const full = 'replicas: 1, readyReplicas: 1, updatedReplicas: 1';
const deadline = is('Progressing', 'False', 'ProgressDeadlineExceeded');
const unschedulable = conditions(is('PodScheduled', 'False', 'Unschedulable'));

test.each([
  [
    'apps/v1/Deployment',
    'spec: {replicas: 2}, status: {replicas: 2, readyReplicas: 2, updatedReplicas: 2, availableReplicas: 2}',
    'healthy: 2/2 ready',
  ],
  ['apps/v1/Deployment', 'spec: {replicas: 0}', 'healthy: 0/0 ready'],
  ['apps/v1/Deployment', '', 'progressing: 0/1 ready'],
  [
    'apps/v1/Deployment',
    'status: {replicas: 2, readyReplicas: 1, updatedReplicas: 1}',
    'progressing: 1/1 ready, rolling out',
  ],
  [
    'apps/v1/Deployment',
    'metadata: {generation: 2}, status: {observedGeneration: 1, readyReplicas: 1, updatedReplicas: 1}',
    'progressing: 1/1 ready',
  ],
  [
    'apps/v1/Deployment',
    conditions('type: Progressing, status: "False", reason: ProgressDeadlineExceeded'),
    'unhealthy: 0/1 ready, ProgressDeadlineExceeded',
  ],
  [
    'apps/v1/Deployment',
    conditions('type: ReplicaFailure, status: "True", reason: FailedCreate'),
    'unhealthy: 0/1 ready, FailedCreate',
  ],
  [
    'apps/v1/StatefulSet',
    'spec: {replicas: 3}, status: {readyReplicas: 3, updatedReplicas: 1}',
    'progressing: 3/3 ready, 1 updated',
  ],
  [
    'apps/v1/StatefulSet',
    'spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}}, status: {readyReplicas: 3, updatedReplicas: 1}',
    'healthy: 3/3 ready',
  ],
  [
    'apps/v1/StatefulSet',
    'spec: {updateStrategy: {type: OnDelete}}, status: {readyReplicas: 1}',
    'healthy: 1/1 ready',
  ],
  [
    'apps/v1/DaemonSet',
    'status: {desiredNumberScheduled: 3, numberReady: 2, updatedNumberScheduled: 3}',
    'progressing: 2/3 ready',
  ],
  ['batch/v1/Job', '', 'progressing: 0/1 complete'],
  ['batch/v1/Job', conditions('type: Complete, status: "True"'), 'healthy: Complete'],
  [
    'batch/v1/Job',
    conditions('type: Failed, status: "True", reason: BackoffLimitExceeded'),
    'unhealthy: Failed, BackoffLimitExceeded',
  ],
  [
    'v1/Pod',
    `status: {phase: Pending, containerStatuses: [${waiting('ContainerCreating')}]}`,
    'progressing: Pending',
  ],
  [
    'v1/Pod',
    `status: {phase: Pending, containerStatuses: [${waiting('ImagePullBackOff')}]}`,
    'unhealthy: ImagePullBackOff',
  ],
  [
    'v1/Pod',
    `status: {initContainerStatuses: [${waiting('CrashLoopBackOff')}], containerStatuses: [${waiting('PodInitializing')}]}`,
    'unhealthy: CrashLoopBackOff',
  ],
  [
    'v1/Pod',
    'status: {phase: Running, containerStatuses: [{state: {terminated: {reason: OOMKilled, exitCode: 137}}}]}',
    'unhealthy: OOMKilled',
  ],
  [
    'v1/Pod',
    conditions('type: PodScheduled, status: "False", reason: Unschedulable'),
    'unhealthy: Unschedulable',
  ],
  ['v1/Pod', 'status: {phase: Failed, reason: Evicted}', 'unhealthy: Evicted'],
  [
    'v1/Pod',
    'status: {phase: Running, containerStatuses: [{restartCount: 2}]}',
    'progressing: Not ready, 2 restarts',
  ],
  ['v1/Pod', 'status: {phase: Unknown}', 'unknown: unknown'],
  ['v1/Pod', 'status: {phase: Succeeded}', 'healthy: Completed'],
  ['v1/PersistentVolumeClaim', 'status: {phase: Bound}', 'healthy: Bound'],
  ['v1/PersistentVolumeClaim', 'status: {phase: Lost}', 'unhealthy: Lost'],
  [
    'v1/PersistentVolumeClaim',
    'metadata: {deletionTimestamp: now}, status: {phase: Bound}',
    'progressing: Terminating',
  ],
  ['v1/Service', 'spec: {type: LoadBalancer}', 'progressing: No address yet'],
  ['example.com/v1/Job', conditions('type: Ready, status: "True"'), 'healthy: Ready'],
  [
    'example.com/v1/Thing',
    conditions('type: Ready, status: Unknown, reason: Reconciling'),
    'progressing: Reconciling',
  ],
  [
    'example.com/v1/Thing',
    `metadata: {generation: 2}, ${conditions('type: Ready, status: "True", observedGeneration: 1')}`,
    'progressing: Updating',
  ],
  ['example.com/v1/Thing', 'status: {conditions: nonsense}', 'present: '],
  [
    'apps/v1/Deployment',
    `metadata: {generation: 2}, status: {observedGeneration: 1, conditions: [{${deadline}}]}`,
    'progressing: 0/1 ready',
  ],
  [
    'apps/v1/Deployment',
    `metadata: {generation: 2}, status: {observedGeneration: 1, conditions: [{${is('ReplicaFailure', 'True')}}]}`,
    'progressing: 0/1 ready',
  ],
  ['apps/v1/Deployment', `status: {${full}}`, 'progressing: 1/1 ready, 0 available'],
  [
    'apps/v1/Deployment',
    `status: {${full}, availableReplicas: 1, conditions: [{${is('Available', 'False', 'Slow')}}]}`,
    'progressing: 1/1 ready, Slow',
  ],
  [
    'apps/v1/Deployment',
    `spec: {replicas: 0}, status: {${full}}`,
    'progressing: 1/0 ready, scaling down',
  ],
  [
    'apps/v1/Deployment',
    `spec: {paused: true}, ${conditions(deadline)}`,
    'suspended: 0/1 ready, paused',
  ],
  [
    'apps/v1/ReplicaSet',
    'status: {replicas: 1, readyReplicas: 1}',
    'progressing: 1/1 ready, 0 available',
  ],
  [
    'apps/v1/ReplicaSet',
    'status: {replicas: 1, readyReplicas: 1, availableReplicas: 1}',
    'healthy: 1/1 ready',
  ],
  [
    'apps/v1/StatefulSet',
    `status: {${full}, availableReplicas: 0}`,
    'progressing: 1/1 ready, 0 available',
  ],
  [
    'apps/v1/DaemonSet',
    'status: {desiredNumberScheduled: 1, numberReady: 1, updatedNumberScheduled: 1}',
    'progressing: 1/1 ready, 0 available',
  ],
  ['apps/v1/DaemonSet', 'metadata: {generation: 1}', 'progressing: 0/0 ready'],
  ['batch/v1/Job', 'spec: {suspend: true}', 'suspended: Suspended'],
  [
    'v1/Pod',
    `metadata: {creationTimestamp: 2030-01-01T00:00:46Z}, ${unschedulable}`,
    'progressing: Unschedulable',
  ],
  [
    'v1/Pod',
    `metadata: {creationTimestamp: 2030-01-01T00:00:45Z}, ${unschedulable}`,
    'unhealthy: Unschedulable',
  ],
  [
    'v1/Pod',
    conditions(is('PodScheduled', 'False', 'SchedulingGated')),
    'progressing: SchedulingGated',
  ],
  ['networking.k8s.io/v1/Ingress', '', 'present: No address'],
  ['apiregistration.k8s.io/v1/APIService', '', 'progressing: Not available'],
  [
    'apiregistration.k8s.io/v1/APIService',
    conditions(is('Available', 'True')),
    'healthy: Available',
  ],
  [
    'apiextensions.k8s.io/v1/CustomResourceDefinition',
    conditions(is('Established', 'False', 'Installing')),
    'progressing: Installing',
  ],
  [
    'apiextensions.k8s.io/v1/CustomResourceDefinition',
    conditions(is('NamesAccepted', 'False', 'KindConflict'), is('Established', 'True')),
    'unhealthy: KindConflict',
  ],
  ['autoscaling/v2/HorizontalPodAutoscaler', '', 'progressing: Not scaling yet'],
  [
    'autoscaling/v2/HorizontalPodAutoscaler',
    conditions(is('AbleToScale', 'True'), is('ScalingActive', 'True')),
    'healthy: Active',
  ],
  [
    'autoscaling/v2/HorizontalPodAutoscaler',
    conditions(is('AbleToScale', 'False', 'FailedGetScale')),
    'unhealthy: Cannot scale, FailedGetScale',
  ],
  [
    'autoscaling/v2/HorizontalPodAutoscaler',
    conditions(is('AbleToScale', 'True'), is('ScalingActive', 'False', 'FailedGetResourceMetric')),
    'present: Not scaling, FailedGetResourceMetric',
  ],
  [
    'cert-manager.io/v1/Certificate',
    conditions(is('Ready', 'False', 'DoesNotExist'), is('Issuing', 'True')),
    'progressing: Issuing',
  ],
  [
    'cert-manager.io/v1/Certificate',
    conditions(is('Ready', 'False', 'DoesNotExist'), is('Issuing', 'False', 'Failed')),
    'unhealthy: Not ready, Failed',
  ],
  [
    'cert-manager.io/v1/Certificate',
    conditions(is('Ready', 'False', 'Expired')),
    'unhealthy: Not ready, Expired',
  ],
  [
    'example.com/v1/Thing',
    conditions(is('Stalled', 'True', 'BadChart')),
    'unhealthy: Stalled, BadChart',
  ],
  [
    'example.com/v1/Thing',
    conditions(is('Ready', 'True'), is('Stalled', 'True')),
    'unhealthy: Stalled',
  ],
  [
    'example.com/v1/Thing',
    conditions(is('Ready', 'True'), is('Stalled', 'False'), is('Reconciling', 'False')),
    'healthy: Ready',
  ],
  [
    'example.com/v1/Thing',
    conditions(is('Ready', 'True'), is('Reconciling', 'True')),
    'progressing: Reconciling',
  ],
  [
    'example.com/v1/Thing',
    conditions(is('Ready', 'False', 'InstallFailed'), is('Reconciling', 'True')),
    'progressing: Reconciling',
  ],
  [
    'example.com/v1/Thing',
    conditions(is('Ready', 'False', 'Creating')),
    'progressing: Not ready, Creating',
  ],
  [
    'example.com/v1/Thing',
    conditions(is('Ready', 'False', 'Deferred')),
    'progressing: Not ready, Deferred',
  ],
  [
    'example.com/v1/Thing',
    conditions(is('Ready', 'False', 'ErrInitIssuer')),
    'unhealthy: Not ready, ErrInitIssuer',
  ],
  ['example.com/v1/Thing', conditions(is('Ready', 'Unknown')), 'progressing: Not ready yet'],
  ['example.com/v1/Thing', conditions(is('Available', 'True')), 'healthy: Available'],
  [
    'example.com/v1/Thing',
    'metadata: {generation: 2}, status: {observedGeneration: 1}',
    'progressing: Updating',
  ],
  [
    'example.com/v1/Thing',
    `metadata: {generation: 2}, ${conditions(`${is('Stalled', 'True')}, observedGeneration: 1`)}`,
    'progressing: Updating',
  ],
  [
    'example.com/v1/Thing',
    'metadata: {generation: 2}, spec: {suspend: true}, status: {observedGeneration: 1}',
    'suspended: Suspended',
  ],
])('%s {%s} is %s', (type, fields, expected) => {
  const { state, summary } = judge(type, fields);
  expect(`${state}: ${summary}`).toBe(expected);
});

test('a crash loop says how the container last ended', () => {
  const container =
    '{name: main, state: {waiting: {reason: CrashLoopBackOff, message: back-off 5m0s}}, lastState: {terminated: {reason: OOMKilled, exitCode: 137}}}';
  expect(judge('v1/Pod', `status: {containerStatuses: [${container}]}`).detail).toBe(
    'Container main: back-off 5m0s; last ended with OOMKilled, exit code 137',
  );
});
