import { expect, test } from 'vitest';
import { matchCall } from '../../../client/src/run/execution/planned-calls';
import {
  comparedUpgrade,
  explicitArguments,
  readHelmCall,
} from '../../../client/src/run/gate/helm-call';
import { planOf } from './world';

const plan = planOf('sync', {
  releases: [
    { name: 'web' },
    { name: 'homeless', namespace: '' },
    { name: 'far', kubeContext: 'east' },
    { name: 'old', installed: false },
  ],
});

/** The name of the planned release that the gate takes a call for, or why it refuses the call. */
function answerTo(line) {
  const call = readHelmCall(line.split(' '));
  if (call.kind === 'harmless') return 'harmless';
  const match = matchCall(plan, plan.steps[0].changes, call);
  return match.change?.subject.target.name ?? match.attempt;
}

test.each([
  ['version --short', 'harmless'],
  ['--kube-context east list --filter ^a$', 'harmless'],
  ['secrets decrypt a.yaml', 'harmless'],
  ['upgrade --install web ./app --namespace ns --values a.yaml --set a=b', 'web'],
  ['upgrade web ./app -nns', 'web'],
  ['upgrade --install web ./app -n ns --new-flag value', 'web'],
  ['upgrade --install web ./app --description --namespace=other -n ns', 'web'],
  ['upgrade --install homeless ./app', 'homeless'],
  ['--kube-context current upgrade --install far ./app --kube-context=east -n ns', 'far'],
  ['delete old --namespace ns --cascade orphan', 'old'],
])('%s passes as %s', (line, expected) => expect(answerTo(line)).toBe(expected));

test.each([
  ['upgrade --install web ./app', /install or upgrade default\/web in current/],
  ['upgrade --install web ./app -n ns --namespace=other', /other\/web/],
  ['upgrade --install far ./app -n ns', /ns\/far in current/],
  ['upgrade --install web ./app -n ns --kube-apiserver https://else', /in https:\/\/else/],
  ['upgrade --install old ./app -n ns', /install or upgrade ns\/old/],
  ['uninstall web -n ns', /uninstall ns\/web/],
  ['rollback web 1 -n ns', /roll back ns\/web/],
  ['delete old web -n ns', /does not name exactly one release/],
  ['delete old --no-hooks web -n ns', /does not name exactly one release/],
  ['upgrade --new-flag web other ./app -n ns', /does not name exactly one release/],
  ['upgrade web ./app -n ns --kubeconfig other', /kubeconfig of its own/],
  ['upgrade web ./app -in other', /joined to other flags/],
  ['upgrade web ./app -n ns --description', /has no value/],
  ['delete old -n ns -- -n', /"--"/],
  ['--new-flag list upgrade web ./app', /unknown flag comes before/],
  ['secrets upgrade web ./app', /"helm secrets" is not known/],
  ['test web -n ns', /test ns\/web/],
  ['push app.tgz oci://host', /"helm push" is not known/],
])('%s is refused', (line, reason) => expect(answerTo(line)).toMatch(reason));

test('the context and the namespace are spelt out, and nothing else changes', () => {
  const call = readHelmCall('--kube-context a delete old --wait -n b --timeout 5s'.split(' '));
  expect(explicitArguments(call, { context: 'c', namespace: 'd' }).join(' ')).toBe(
    'delete old --kube-context=c --namespace=d --wait --timeout 5s',
  );
});

test('only a diff of an upgrade tells what an apply compares', () => {
  const read = (line) => comparedUpgrade(line.split(' '));
  expect(read('diff upgrade --allow-unreleased web ./app --context 3 -n ns')).toMatchObject({
    name: 'web',
    chart: './app',
    namespace: 'ns',
  });
  const others = ['diff version', 'diff rollback web 1', 'upgrade web ./app', 'diff upgrade web'];
  expect(others.map(read)).toEqual(others.map(() => undefined));
});
