import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { cases } from '../oracle/state/cases';
import { Dice, layeredState } from '../oracle/state/generate';
import { root } from '../rig/files';
import type { Random } from './random';
import { TemplateGenerator } from './templates';

export type Files = Record<string, string>;

/** A workspace to start from: the example, a fixture, a layered state or a generated template. */
export function workspace(random: Random): Files {
  switch (random.below(8)) {
    case 0:
      return example();
    case 1:
      return layeredState(new Dice(random.below(2 ** 31)), 'helmfile');
    case 2: {
      const template = new TemplateGenerator(random).template();
      const values =
        '{count: 3, word: hello, items: [b, a], nested: {a: {b: 1}}, password: secret}';
      return {
        '_helpers.tpl': '{{ define "greet" }}hi {{ . }}{{ end }}\n',
        'values.yaml.gotmpl': `text: |\n  ${template}\n`,
        'helmfile.yaml.gotmpl': `values:\n- ${values}\n---\nreleases:\n- name: {{ include "greet" 1 | nospace }}\n  chart: r/c\n  values: [values.yaml.gotmpl]\n`,
      };
    }
    default:
      return random.pick(cases.filter(([, , , flags]) => !flags))[2];
  }
}

/** The file to change: mostly the one that helmfile starts from. */
export function victim(random: Random, files: Files): string {
  const names = Object.keys(files);
  return (
    (random.chance(50) && names.find((name) => name.startsWith('helmfile.'))) || random.pick(names)
  );
}

function example(): Files {
  const folder = join(root, 'example');
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(
    paths
      .sort()
      .map((path) => [relative(folder, path).replaceAll('\\', '/'), readFileSync(path, 'utf8')]),
  );
}
