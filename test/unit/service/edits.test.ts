import fc from 'fast-check';
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { release, serve, state } from './harness';

// Enough releases for the list to be parsed in pieces.
const many = Array.from({ length: 12 }, (_, index) =>
  release(`r${index}`, index % 3 === 1 ? `    <<: *shared\n    needs: [r${index - 1}]\n` : ''),
);
/** Only a long template is worth noting what it reads, so that its renders can be shared. */
const padding = `{{/* ${'.'.repeat(2000)} */}}\n`;
const start = {
  'helmfile.yaml.gotmpl': `bases: [base.yaml]
---
helmfiles:
  - apps/?.yaml
  - path: sub/helmfile.yaml.gotmpl
    values: [{name: {{ .Values.name }}}]
${state('{{ include "name" . }}', '    values: [values.yaml.gotmpl]\n')}  - {name: web, chart: ./web, values: [values.yaml.gotmpl, whole.yaml.gotmpl, web.yaml]}
`,
  'web.yaml': 'port: 1\nhost: a\ntypo: 1\n',
  'web/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n',
  'web/values.yaml': 'port: 2\n',
  'web/templates/a.yaml':
    'apiVersion: v1\nkind: ConfigMap\ndata:\n  a: {{ .Values.port }}\n  b: {{ required "No host." .Values.host }}\n',
  'base.yaml': 'environments:\n  dev: {values: [dev.yaml]}\n  prod: {values: [{name: p}]}\n',
  'dev.yaml': 'name: d\nsize: 1\n',
  '_helpers.tpl': '{{ define "name" }}app-{{ .Values.name }}{{ end }}\n',
  'values.yaml.gotmpl': `name: {{ .Release.Name }}\nsize: {{ .Values.size }}\n${padding}`,
  'whole.yaml.gotmpl': `{{ toYaml .Values }}\n${padding}`,
  'other/helmfile.yaml': `environments: {dev: {values: [../dev.yaml]}}\n---\n${state('web', '    values: [../values.yaml.gotmpl]\n')}`,
  'apps/a.yaml': `bases: [../base.yaml]\n---\ntemplates:\n  shared: &shared\n    wait: true\nreleases:\n${many.join('')}`,
  'apps/dev.yaml': 'name: d\n',
  'sub/helmfile.yaml.gotmpl': state('{{ .Values.name }}'),
};
const names = [...Object.keys(start), 'apps/b.yaml'];
const insertions = [
  '',
  'x',
  ' ',
  '\n',
  '"',
  '[',
  ': ',
  '#',
  '{{',
  '}}',
  '---\n',
  '- ',
  '*shared',
  release('r1'),
];

const step = fc.record({
  action: fc.constantFrom('type', 'type', 'type', 'restore', 'save', 'close', 'delete', 'pick'),
  name: fc.constantFrom(...names),
  at: fc.nat(1000),
  removed: fc.nat(3),
  inserted: fc.constantFrom(...insertions),
  pause: fc.constantFrom('none', 'tick', 'settle'),
});

/** Every rule is on, those about charts too. */
const settings = { rules: {} };

async function outcomeOf({ service, diagnostics }) {
  const entries = await service.entries();
  const deployments = entries.flatMap(({ file, environments }) =>
    environments.map((environment) => service.deployment({ entry: file, environment })),
  );
  return { entries, deployments, diagnostics: await diagnostics() };
}

test('after any sequence of edits, the result is that of a fresh start', async () => {
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 2, maxLength: 10 }),
    async (steps) => {
      const edited = serve(start, { client: { settings } });
      const saved = new Map(Object.entries(start));
      const open = new Map();
      let client = { settings };
      await edited.service.settled();
      for (const { action, name, at, removed, inserted, pause } of steps) {
        const text = open.get(name) ?? saved.get(name) ?? state('new');
        const offset = at % (text.replace(padding, '').length + 1);
        const changed = text.slice(0, offset) + inserted + text.slice(offset + removed);
        if (action === 'type' || action === 'restore') {
          open.set(name, action === 'type' ? changed : (start[name] ?? ''));
          edited.type(name, open.get(name));
        } else if (action === 'close') {
          open.delete(name);
          edited.service.close(edited.path(name));
        } else if (action === 'pick') {
          client = { settings, environments: { [edited.path(names[0])]: at % 2 ? 'dev' : 'prod' } };
          edited.service.setClientState(client);
        } else {
          saved.set(name, action === 'save' ? changed : undefined);
          edited.save(name, saved.get(name));
        }
        if (pause === 'tick') await setImmediate();
        if (pause === 'settle') await outcomeOf(edited);
      }

      const fresh = serve(edited.folder, { client });
      for (const [name, text] of open) fresh.type(name, text);
      expect(await outcomeOf(edited)).toEqual(await outcomeOf(fresh));
    },
  );
  await fc.assert(property, { seed: 11, numRuns: Number(process.env.RUNS ?? 40) });
});
