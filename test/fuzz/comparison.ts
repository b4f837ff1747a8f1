// Gives generated and mutated input to the real helmfile too, and compares the answers.
import { rmSync } from 'node:fs';
import { listReleases } from '../../server/src/state';
import { bothLists, ours } from '../oracle/state/compare';
import { FUNCTIONS, LANGUAGE } from '../oracle/template/cases';
import { differences } from '../oracle/template/compare';
import { writeFiles } from '../rig/files';
import { compareChart } from './chart-comparison';
import type { Finding } from './finding';
import { mutate, selector } from './mutate';
import { Random } from './random';
import { TemplateGenerator } from './templates';
import { victim, workspace } from './workspaces';

/** helmfile would act on these for real: run a program, or ask the network. */
const REACHES_OUT = /exec|ref\+|getHostByName|Binary|secrets|::|:\/\//i;
/** helmfile's answer varies, or tells of the real process. */
const VARIES = /\b(?:keys|values|env|uuidv4|now)\b/;

export async function comparisonRound(seed: number): Promise<Finding[]> {
  const random = new Random(seed);
  const findings = await compareTemplates(random);
  for (let count = 0; count < 8; count++) findings.push(...(await compareLists(random)));
  for (let count = 0; count < 8; count++) findings.push(...(await compareChart(random)));
  return findings;
}

async function compareTemplates(random: Random): Promise<Finding[]> {
  const generator = new TemplateGenerator(random);
  const known = [...LANGUAGE, ...FUNCTIONS];
  const mutated = random.several(40, 40, () =>
    mutate(random, random.chance(60) ? random.pick(known) : generator.template()),
  );
  const templates = [
    ...random.several(150, 150, () => generator.call()),
    ...random.several(20, 20, () => generator.template()),
    ...mutated.filter((text) => !REACHES_OUT.test(text) && !VARIES.test(text)),
  ];
  return (await differences(templates)).map(({ template, helmfile, ours }) => ({
    kind: `template ${/^\{\{ \$r := /.test(template) ? /\| (\w+)[^|]*typeOf|:= (\w+)/.exec(template)?.[0] : template}`,
    detail: `helmfile: ${JSON.stringify(helmfile)}\nours:     ${JSON.stringify(ours)}`,
    input: template,
  }));
}

async function compareLists(random: Random): Promise<Finding[]> {
  const files = { ...workspace(random) };
  const name = victim(random, files);
  if (random.chance(85)) files[name] = mutate(random, files[name]!);
  if (Object.values(files).some((text) => REACHES_OUT.test(text) || /env "HOME"/.test(text)))
    return [];
  const environment = 'environments/dev.yaml' in files ? 'dev' : undefined;
  const flags = { environment, selectors: random.several(0, 1, () => selector(random)) };
  const cwd = writeFiles(files);
  try {
    const { faults, rows } = listReleases(ours(cwd, flags), flags.selectors);
    // helmfile never ends on a cycle of includes, and an unknown is no claim.
    const isEndless = faults.some(({ kind }) => /cycle|limit/.test(kind));
    if (
      isEndless ||
      JSON.stringify(rows).includes('<unknown>') ||
      /uuidv4|if now/.test(files[name]!)
    )
      return [];
    const lists = await bothLists(cwd, flags);
    if (JSON.stringify(lists.ours) === JSON.stringify(lists.theirs)) return [];
    const kind = `list exits ${lists.ours.exitCode}, helmfile ${lists.theirs.exitCode}: ${lists.hint.replace(/\d+|"[^"]*"|`[^`]*`/g, '').slice(-90)}`;
    const detail = `${lists.hint}\nhelmfile: ${lists.theirs.rows.join()}\nours:     ${lists.ours.rows.join()}`;
    return [{ kind, detail, input: { flags, changed: name, files } }];
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
