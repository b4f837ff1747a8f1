import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RunNaming } from '../../../client/src/views/runs/naming';
import { differingParts, shortLabels } from '../../../client/src/views/short-names';

const labels = (names, make = shortLabels) => names.map(make(names));

test.each([
  ['short names', 'api-eu api-us', 'api-eu api-us'],
  ['a long name like no other', 'kube-prometheus-stack web', 'kube-prometheus-stack web'],
  [
    'names that part early',
    'cert-manager-webhook cert-exporter',
    'cert-manager-webhook cert-exporter',
  ],
  ['a name that fills a row', 'payments-reconciliation-worker-eu-1', 'payments…eu-1'],
  [
    'one that fills a row and parts early',
    'prometheus-blackbox-exporter prometheus-adapter',
    'prometheus-blackbox… prometheus-adapter',
  ],
  [
    'a difference at the end',
    'payments-reconciliation-worker-eu payments-reconciliation-worker-us',
    'payments…eu payments…us',
  ],
  [
    'two differences',
    'payments-ledger-worker-eu-west-1 payments-ledger-worker-eu-west-2 payments-ledger-worker-us-east-1',
    'payme…eu-west-1 payme…eu-west-2 payme…us-east-1',
  ],
  [
    'a long word that parts from a third name',
    'shop-api shop-reconciliation-worker-eu shop-reconciliation-worker-us',
    'shop-api shop-reconci…eu shop-reconci…us',
  ],
  [
    'a name that another goes on from',
    'kube-prometheus-stack kube-prometheus-stack-crds',
    'kube…stack kube…stack-crds',
  ],
  [
    'no separators',
    'paymentsreconciliationworker1 paymentsreconciliationworker2',
    'paym…onworker1 paym…onworker2',
  ],
])('%s', (_case, names, expected) => {
  expect(labels(names.split(' ')).join(' ')).toBe(expected);
});

test('no two names get one label, and none gets longer', () => {
  const word = fc.constantFrom('a', 'eu', 'platform', 'platinum', 'reconciliation', 'x'.repeat(19));
  const name = fc.array(word, { minLength: 1, maxLength: 6 }).map((words) => words.join('-'));
  const holds = (names: string[]) => {
    const made = labels(names);
    expect(new Set(made).size).toBe(names.length);
    expect(made.filter((label, index) => label.length > names[index].length)).toEqual([]);
  };
  fc.assert(fc.property(fc.uniqueArray(name, { maxLength: 30 }), holds), { seed: 1 });
});

test.each([
  ['clusters/eu/helmfile.yaml clusters/us/helmfile.yaml', 'eu us'],
  ['clusters/eu.yaml clusters/us.yaml', 'eu.yaml us.yaml'],
  ['helmfile.yaml apps/helmfile.yaml', 'helmfile.yaml apps/helmfile.yaml'],
])('the entry files %s', (paths, expected) => {
  expect(labels(paths.split(' '), differingParts).join(' ')).toBe(expected);
});

test('rows of runs name the entry file, the namespace and the context only where those differ', () => {
  const plan = (entry, ...places) => ({
    intent: { operation: 'sync', entry, environment: 'dev' },
    subjects: places.map(([namespace, context = 'main']) => ({
      target: { name: 'web', namespace, context },
    })),
  });
  const rows = (...plans) => {
    const naming = new RunNaming(plans, (file) => file);
    return plans.map((one) => [
      naming.ofRun(one),
      ...one.subjects.flatMap((s) => naming.placeOf(s)),
    ]);
  };
  const [eu, us] = [plan('eu/helmfile.yaml', ['shop']), plan('us/helmfile.yaml', ['store'])];
  expect(rows(eu, eu)).toEqual([['Sync web in dev'], ['Sync web in dev']]);
  expect(rows(eu, us)).toEqual([
    ['eu: Sync web in dev', 'shop'],
    ['us: Sync web in dev', 'store'],
  ]);
  expect(rows(plan('a.yaml', ['shop', 'blue'], ['shop', 'green']))).toEqual([
    ['Sync web and web in dev', 'blue', 'green'],
  ]);
});
