// Makes a workspace of one release and its chart, and slips somewhere in it.
import { stringify } from 'yaml';
import { cases, type ChartCase } from '../oracle/charts/cases';
import { VALUES } from '../oracle/template/compare';
import { archiveOf } from './archives';
import { mutate } from './mutate';
import type { Random } from './random';
import { DRAFTS, schema, values } from './schemas';
import { TemplateGenerator } from './templates';
import type { Files } from './workspaces';

const manifest = 'apiVersion: v2\nname: app\nversion: 1.0.0\n';
const schemaFile = 'chart/values.schema.json';

/** Those in which helmfile only calls `helm template`, and no slip can make an address of another. */
const selfContained = Object.values(cases).filter(
  ({ files }) =>
    !Object.entries(files).some(([name, text]) => name !== schemaFile && /:\/\//.test(text)),
);

export interface ChartWorkspace {
  readonly files: Files;
  readonly archives: Record<string, Buffer>;
  /** The file that has the slip. */
  readonly changed?: string;
  /** Of all files, those in archives too. */
  readonly texts: readonly string[];
}

export function chartWorkspace(random: Random): ChartWorkspace {
  const { files: given, release } = someCase(random);
  const files = { ...given };
  if (schemaFile in files) files[schemaFile] = files[schemaFile].replace(/"\$schema":"[^"]*",/, '');
  const changed = random.chance(60) ? random.pick(Object.keys(files)) : undefined;
  if (changed) files[changed] = mutate(random, files[changed]);
  if (schemaFile in files && random.chance(70))
    files[schemaFile] = files[schemaFile].replace(
      /^\{(?=\s*")/,
      () => `{"$schema": "${random.pick(DRAFTS)}",`,
    );

  const texts = Object.values(files);
  const folders = Object.keys(files).flatMap(
    (name) => /^(chart.*)\/Chart\.yaml$/.exec(name)?.[1] ?? [],
  );
  const packed = random.chance(35) ? random.pick(folders) : undefined;
  const archives = packed ? { [`${packed}.tgz`]: archiveOf(random, takeOut(files, packed)) } : {};
  const chart = packed === 'chart' ? './chart.tgz' : './chart';
  const releases = [{ name: 'web', skipDeps: true, ...release, chart }];
  files['helmfile.yaml'] = stringify({ releases }, { version: '1.1' });
  return { files, archives, changed, texts };
}

function someCase(random: Random): ChartCase {
  const chart = (template: string, more: Files) => ({
    files: { 'chart/Chart.yaml': manifest, 'chart/templates/a.yaml': template, ...more },
    release: { values: ['values.yaml'] },
  });
  switch (random.below(4)) {
    case 0:
      return chart('kind: Values\nall: {{ toJson .Values }}\n', {
        [schemaFile]: JSON.stringify(schema(random), undefined, 1),
        'chart/values.yaml': stringify(values(random)),
        'values.yaml': stringify(values(random)),
      });
    case 1: {
      const body = new TemplateGenerator(random).template();
      return chart('kind: Printed\ntext: {{ include "app/templates/_body.tpl" . | toJson }}\n', {
        'chart/templates/_body.tpl': body,
        'chart/templates/_greet.tpl': '{{ define "greet" }}hi {{ . }}{{ end }}',
        'values.yaml': VALUES,
      });
    }
    default:
      return random.pick(selfContained);
  }
}

/** Removes a folder's files, and gives them by their paths within it. */
function takeOut(files: Files, folder: string): Files {
  const inside = Object.entries(files).filter(([name]) => name.startsWith(`${folder}/`));
  for (const [name] of inside) delete files[name];
  return Object.fromEntries(inside.map(([name, text]) => [name.slice(folder.length + 1), text]));
}
