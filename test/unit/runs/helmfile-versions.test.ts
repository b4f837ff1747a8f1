// The command lines that each version of helmfile gets.
import { expect, test } from 'vitest';
import { commandOf, helmFor } from '../../../client/src/plan/step-commands';
import { planOf, type Sketch } from './world';

function prepared(helmfileVersion: string | undefined, sketch: Partial<Sketch> = {}, env = {}) {
  const deployment = { ...sketch.deployment, helmfileVersion };
  const plan = planOf('sync', { releases: [{ name: 'a' }], ...sketch, deployment });
  return { plan, programs: { helmfile: 'helmfile', env }, signature: '' };
}

function flagsOf(start: RegExp, ...args: Parameters<typeof prepared>) {
  const made = prepared(...args);
  return commandOf(made, made.plan.steps[0]!, 4)!.args.filter((flag) => start.test(flag));
}

const nested = {
  states: [{ key: 'child', parent: 'root', syncArgs: ['--atomic'] }, { key: 'root' }],
  releases: [{ name: 'a', state: 'child' }, { name: 'b' }],
};

test.each([
  ['1.2.3', false, false],
  ['1.3.0', true, true],
  ['1.3.2', true, false],
  ['1.4.0', true, true],
  [undefined, true, true],
])('%s runs files in turn: alone %s, with sub-helmfiles %s', (version, alone, withChildren) => {
  const isPassed = (sketch = {}) => flagsOf(/^--sequential/, version, sketch).length > 0;
  expect([isPassed(), isPassed(nested)]).toEqual([alone, withChildren]);
});

test.each([
  ['1.4.3', [], ['--timeout=60']],
  ['1.4.2', [], ['--sync-args=--atomic --timeout=60s']],
  ['0.171.0', ['--sync-args=--wait'], ['--sync-args=--wait', '--sync-args=--wait --timeout=60s']],
  ['1.1.7', ['--timeout=5'], ['--timeout=5', '--sync-args=--atomic --timeout=5s']],
])('%s with the arguments %j gets a timeout by %j', (version, sync, flags) => {
  const sketch = {
    states: [{ key: 'root', syncArgs: ['--atomic'] }],
    options: { timeout: 60, args: { sync, destroy: [] } },
  };
  expect(flagsOf(/^--(timeout|sync-args)/, version, sketch)).toEqual(flags);
});

test("a timeout does not replace one file's syncArgs with another's", () => {
  const sketch = { ...nested, options: { timeout: 60 } };
  expect(() => prepared('1.4.2', sketch)).toThrow(/syncArgs, which differ/);
  expect(flagsOf(/^--sync-args/, '1.4.2', nested)).toEqual([]);
});

test.each([
  ['1.2.3', '..\\values\\prod.yaml'],
  ['1.3.0', 'C:\\w\\values\\prod.yaml'],
])('%s gets a values file on a drive as %s', (version, path) => {
  const sketch = {
    states: [{ key: 'root', file: 'C:\\w\\deploy\\helmfile.yaml' }],
    deployment: { options: { stateValuesFiles: ['C:\\w\\values\\prod.yaml'] } },
  };
  expect(flagsOf(/^--state-values/, version, sketch)).toEqual([`--state-values-file=${path}`]);
});

test.each([
  ['1.5.1', 'helm'],
  ['1.5.2', 'other'],
])('with HELMFILE_HELM_BINARY, the Helm of %s is %s', (version, helm) => {
  expect(helmFor(prepared(version, {}, { HELMFILE_HELM_BINARY: 'other' }), undefined)).toBe(helm);
});
