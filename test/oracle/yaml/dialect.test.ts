import { expect, test } from 'vitest';
import { helmfileHas } from '../../../common/src/capabilities';
import { writeFiles } from '../../rig/files';
import { helmfile } from '../../rig/helmfile';
import { helmfileVersion } from '../../rig/tools';
import * as cases from '../../unit/yaml/dialect-cases';

/** go-yaml v2 refuses the first, and differs on the others as the cases in ../versions show. */
const onlyInV3 = ['a tab between comments', 'YAML 1.1 booleans', 'a key twice', 'two merge keys'];
const applies = ([name]: [string, ...unknown[]]) =>
  helmfileHas(helmfileVersion, 'yamlV3') || !onlyInV3.includes(name);
const [accepted, refused] = [cases.accepted.filter(applies), cases.refused.filter(applies)];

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
