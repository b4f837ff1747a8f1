import { expect, test } from 'vitest';
import { writeFiles } from '../../rig/files';
import { helmfile } from '../../rig/helmfile';
import { accepted, refused } from '../../unit/yaml/dialect-cases';

function readWithHelmfile(texts: string[]) {
  const names = texts.map((_, index) => `${index}.yaml`);
  const cwd = writeFiles({
    ...Object.fromEntries(names.map((name, index) => [name, texts[index]])),
    'helmfile.yaml.gotmpl': `releases:\n${names
      .map(
        (name) =>
          `- {name: r${name.padStart(9, '0')}, chart: {{ readFile "${name}" | fromYaml | toJson | b64enc }}}\n`,
      )
      .join('')}`,
  });
  return helmfile(['list', '--skip-charts', '--output', 'json'], { cwd });
}

test('helmfile reads each accepted text as we do', async () => {
  const { stdout, stderr } = await readWithHelmfile(accepted.map(([, text]) => text));
  expect(stderr).toBe('');
  const values = JSON.parse(stdout).map(({ chart }) => JSON.parse(atob(chart)));
  expect(values).toEqual(accepted.map(([, , value]) => value));
});

test.concurrent.each(refused)('helmfile refuses %s', async (_, text) => {
  const { exitCode, stderr } = await readWithHelmfile([text]);
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/yaml: /);
});
