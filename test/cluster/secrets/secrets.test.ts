// Plants secrets of each origin, provokes the failures that quote them, and searches all that we show.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseManifest } from '../../../client/src/cluster/model/manifest';
import { compareManifests } from '../../../client/src/preview/compare';
import { lintText, outputsOf } from '../../../client/src/preview/output';
import { previewReleases } from '../../../client/src/preview/preview';
import { originsOf, readHistory } from '../../../client/src/preview/stored';
import {
  manifestText,
  objectSides,
  valuesSides,
  valuesText,
} from '../../../client/src/preview/texts';
import { KnownSecrets } from '../../../client/src/programs/known-secrets';
import { askHelmfile } from '../../../client/src/programs/learning-run';
import { diagnose } from '../../../client/src/recovery/diagnosis';
import { helmfileVersion } from '../../rig/tools';
import { useCluster } from '../runs/fixture';
import { helmVersions, outcomes, outputOf } from '../runs/stage';
import { filesFor, origins, plant, secretsPlugin } from './planted';

const { stage } = useCluster();
const { signal } = new AbortController();

async function planted(version: 3 | 4, seed: number) {
  const first = plant(seed);
  const s = await stage(version, filesFor(first.secrets));
  Object.assign(s.env, secretsPlugin(), { LICENCE: first.secrets.variable });
  s.service.setClientState({
    helmfileVersion,
    settings: { env: { LICENCE: first.secrets.variable } },
  });
  const sets = [first];
  const { clusters } = s;
  const current = async () => {
    const deployment = await s.host.load(join(s.folder, 'helmfile.yaml.gotmpl'), 'default');
    const { releases } = deployment;
    return {
      clusters,
      programs: s.host.programs(),
      deployment,
      releases,
      target: s.target('web'),
      signal,
    };
  };
  /** The text must hold no secret, and still say what it is there to say. */
  const check = (shown: unknown, ...expected: (string | RegExp)[]) => {
    const text = typeof shown === 'string' ? shown : JSON.stringify(shown);
    expect(
      sets.flatMap(({ leaksIn }) => leaksIn(text)),
      text,
    ).toEqual([]);
    for (const part of expected) expect(text).toMatch(part);
  };
  return {
    s,
    current,
    check,
    trouble: (values: object) => s.write(filesFor(sets.at(-1)!.secrets, values)),
    /** Gives every secret but the variable a new value, so that only records hold the old ones. */
    rotate: () => sets.push(plant(seed + 100)),
    async sync(...expected: (string | RegExp)[]) {
      const run = await s.sync();
      check(outputOf(run), ...expected);
      check([outcomes(run), run.problems, run.plan.subjects.map((one) => run.progressOf(one))]);
      return outcomes(run).web;
    },
    async preview(...expected: (string | RegExp)[]) {
      const [preview] = await previewReleases(await current());
      if (preview.action === 'unchecked') return check(preview.problem, ...expected);
      const sides = preview.changes.map((change) => objectSides(change, false, preview.origins));
      check([sides, preview.notes], ...expected);
    },
    async output(verb: string) {
      return outputsOf({ ...(await current()), whole: true, onWarning: expect.unreachable }, [
        verb,
      ]);
    },
  };
}

describe.each(helmVersions)('under Helm %i', (version) => {
  const allHidden = /(\*\*\* and ){9}ordinary-tier/;

  test('no secret shows in a preview, a run, a record or a failed patch', async () => {
    const { s, current, check, trouble, rotate, sync, preview, output } = await planted(
      version,
      version,
    );
    await preview(allHidden, 'client_secret = ***', /--cookie-secret\\n +- <hidden>/);
    const [{ stdout, mask }] = await output('template');
    check(manifestText(parseManifest(stdout), false, { mask }), allHidden);

    trouble({ unquoted: true });
    expect(await sync()).toMatch(/cannot unmarshal number|expected string/);
    trouble({});
    await sync('hook got ***', 'Admin password: ***', allHidden);
    rotate();
    trouble({ unquoted: true });
    await preview('<hidden, changed>');
    const patch = version === 3 ? 'cannot patch' : 'valueUnstructured';
    expect(await sync(patch)).toContain(patch);

    const stored = await current();
    const history = await readHistory(stored);
    check(history, patch);
    // Helm calls the first revision superseded, though it never ran.
    expect(history.map(({ status, restorable }) => `${status} ${restorable}`)).toEqual([
      'failed false',
      'deployed true',
      'superseded false',
    ]);
    const known = new KnownSecrets({ env: s.env, args: [] }, stored.deployment);
    check(
      (await diagnose(s.clusters, stored.target, stored.releases[0], 0, known))?.story,
      patch,
      'Revision 2 was',
    );

    const records = (await s.clusters.records.history(stored.target)).slice(1);
    for (const record of records) {
      const { config, manifest, info } = record.payload!;
      const own = originsOf(stored, [record]);
      check(valuesText(config, false, own), 'tier: ordinary-tier', 'echoed: <hidden>');
      check(manifestText(parseManifest(manifest), false, own), allHidden);
      check(own.mask(info.notes), allHidden);
      expect(valuesText(config, true, own)).toContain(config.echoed);
    }
    const [before, after] = records.map(({ payload }) => payload!);
    const both = originsOf(stored, records);
    check(valuesSides(before.config, after.config, false, both), 'ownFile: <hidden, changed>');
    const changes = compareManifests(before.manifest, after.manifest, s.namespace);
    check(
      changes.map((change) => objectSides(change, false, both)),
      allHidden,
    );
    check(outputOf(await s.destroy()), 'hook got ***');
  });

  test('no secret shows in an error of a schema, a template or a file of state values', async () => {
    const { s, current, check, trouble, sync, preview, output } = await planted(
      version,
      version + 10,
    );
    const resolve = async () => {
      const { programs, deployment } = await current();
      return (await askHelmfile(programs, deployment, ['build'], signal)).stderr;
    };
    trouble({ strict: true });
    const rejected = origins.map((key) => `at '/${key}': '***' does not match`);
    await sync(...rejected);
    await preview(...rejected);
    check(lintText(await output('lint')), ...rejected);
    trouble({ iterate: 'ownFile' });
    await sync("can't iterate over ***");
    trouble({ fail: true });
    await sync(/(\*\*\* and ){8}/);
    await preview(/(\*\*\* and ){8}/);

    const [environments] = filesFor(plant(0).secrets)['helmfile.yaml.gotmpl'].split('---');
    s.write({ 'helmfile.yaml.gotmpl': `${environments}---\n{{ fail (cat "bad" .Values.one) }}\n` });
    check(await resolve(), 'bad ***');

    // What a program prints into the file is known to nobody, and only helmfile finds it broken.
    trouble({});
    s.write({
      'state.yaml.gotmpl':
        'tier: a\nother: {{ exec "cat" (list "fetched.txt") }}\nnext: {{ exec "echo" (list "[") }}\n',
    });
    check(await resolve(), 'Offending YAML:\n***');
    await preview('Offending YAML:\n***');
    await sync('Offending YAML:\n***');
  });
});
