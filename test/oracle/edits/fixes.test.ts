// Gives the result of each fix to the real helmfile, with a chart that prints its values.
import { expect, test } from 'vitest';
import { finished } from '../../../server/src/charts';
import { quickFixesOf } from '../../../server/src/features';
import { writeFiles } from '../../rig/files';
import { helmfile } from '../../rig/helmfile';
import { fixCases } from '../../unit/edits/cases';
import { look, make } from '../../unit/edits/on-disk';

const chart = {
  'chart/Chart.yaml': 'apiVersion: v2\nname: chart\nversion: 1.0.0\n',
  'chart/templates/a.yaml':
    'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\ndata:\n  values: {{ toJson .Values | b64enc }}\n',
};

test.each(fixCases)('helmfile takes the fix for $name', async ({ files, values }) => {
  const texts = Object.entries(files).map(([name, text]) => [name, text.replace('$0', '')]);
  const cwd = writeFiles({ ...Object.fromEntries(texts), ...chart });
  const { snapshot, serious } = look(cwd);
  const [marked, text] = Object.entries(files).find(([, own]) => own.includes('$0'));
  const at = text.indexOf('$0');
  const diagnostic = serious.find(
    ({ span }) => span.file.endsWith(marked) && span.start <= at && at <= span.end,
  );
  make(finished(quickFixesOf(snapshot, diagnostic))[0]);

  // A fix that is wrong about a need is so in the environment that was not selected.
  const environment = values ? 'dev' : 'prod';
  const run = await helmfile(['-e', environment, 'template', '--skip-deps'], { cwd });
  expect(run.exitCode, run.stderr).toBe(0);
  const printed = /name: web\ndata:\n {2}values: (\S+)/.exec(run.stdout)[1];
  expect(JSON.parse(Buffer.from(printed, 'base64').toString())).toEqual(values ?? {});
});
