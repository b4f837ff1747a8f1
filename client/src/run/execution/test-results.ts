// Reads the result of each of a release's tests from Helm's record, and judges the release by them.
import { groupBy } from '../../../../common/src/collections';
import { counted, listed } from '../../../../common/src/wording';
import type { HelmHook } from '../../cluster/model/releases';
import type { Subject } from '../../plan/model/plan';
import type { RunContext } from './context';
import type { Progress, TestResult } from './progress';

/**
 * The record keeps a test's result until it runs again, so only those that began at or after `since`
 * count. Helm runs on this machine, so its times are by our clock. Undefined if it cannot be read.
 */
export async function testsOf(
  { clusters, secrets }: RunContext,
  { target, seen, release }: Subject,
  since: number,
): Promise<TestResult[] | undefined> {
  const record = await clusters.records.read(target, seen.record?.revision).catch(() => undefined);
  if (!record?.payload) return undefined;
  secrets.learnFromRecord(record.payload, release);
  const startOf = ({ lastRun: { startedAt = 0 } }: HelmHook) =>
    startedAt >= since ? startedAt : Number.MAX_SAFE_INTEGER;
  return record.payload.hooks
    .filter(({ events }) => events.includes('test'))
    .sort((a, b) => startOf(a) - startOf(b))
    .map((hook) => resultOf(hook, since));
}

function resultOf({ kind, name: own, lastRun }: HelmHook, since: number): TestResult {
  const name = `${kind} ${own}`;
  const { phase, startedAt = 0, completedAt = 0 } = lastRun;
  if (startedAt < since) return { name, outcome: 'not run' };
  if (phase !== 'Succeeded' && phase !== 'Failed') return { name, outcome: 'did not finish' };
  const milliseconds = Math.max(0, completedAt - startedAt);
  return { name, outcome: phase === 'Succeeded' ? 'passed' : 'failed', milliseconds };
}

/** `error` is Helm's reason, where its call failed. */
export function judgeTests(tests: TestResult[] | undefined, error: string | undefined): Progress {
  if (!tests) {
    return error === undefined
      ? { phase: 'unchecked', detail: 'Helm reported success, but its record could not be read.' }
      : { phase: 'failed', detail: error };
  }
  const counts = [...groupBy(tests, ({ outcome }) => outcome)]
    .map(([outcome, same]) => `${counted(same.length, 'test')} ${outcome}`)
    .join(', ');
  const failed = tests.filter(({ outcome }) => outcome === 'failed').map(({ name }) => name);
  if (error !== undefined || failed.length > 0) {
    const which = failed.length > 0 && `${listed(failed, 3)} (${counts})`;
    return { phase: 'failed', detail: [which, error].filter(Boolean).join('\n'), tests };
  }
  if (tests.length === 0) return { phase: 'done', detail: 'has no tests', wasUnchanged: true };
  if (tests.some(({ outcome }) => outcome === 'passed'))
    return { phase: 'done', detail: counts, tests };
  return {
    phase: 'unchecked',
    detail: `Helm reported success, but its record shows ${counts}.`,
    tests,
  };
}
