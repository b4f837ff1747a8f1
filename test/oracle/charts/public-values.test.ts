// The diagnostics of public charts with their authors' own values, held against what Helm does.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isMap, parseDocument, stringify, visit } from 'yaml';
import { checkOnce } from '../../../server/src/service/check-once';
import { normalizePath } from '../../../server/src/text/paths';
import { writeFiles } from '../../rig/files';
import { helm } from '../../rig/helmfile';

const charts = process.env.HELMFILE_CHARTS;
const cases = charts ? JSON.parse(readFileSync(join(charts, 'cases.json'), 'utf8')) : [];
const kubeVersion = '1.34.3';

/** One workspace has all cases of a chart, so that they share its parsed form, and no file of values. */
function diagnosticsOf(archive: string, texts: string[]) {
  const releases = texts.map((_, index) => ({
    name: `app-${index}`,
    namespace: 'ns',
    chart: archive,
    values: [`${index}.yaml`],
    kubeVersion,
  }));
  const folder = writeFiles({
    'helmfile.yaml': stringify({ releases }),
    ...Object.fromEntries(texts.map((text, index) => [`${index}.yaml`, text])),
  });
  const { diagnostics } = checkOnce({
    folder: normalizePath(folder),
    client: {},
    variables: {},
    paths: [],
    texts: new Map(),
    onError: (error) => expect.unreachable(String(error)),
  });
  return texts.map((_, index) =>
    diagnostics.filter(
      ({ span, message }) =>
        span.file.endsWith(`/${index}.yaml`) || message.includes(`\`app-${index}\``),
    ),
  );
}

/** The text with the fourth letter of a key dropped, and the offset of that key. */
function misspelt(text: string, path: string[]): [string, number] {
  const parent = parseDocument(text, { uniqueKeys: false }).getIn(path.slice(0, -1), true);
  const [start] = (isMap(parent) ? parent.items : []).find(({ key }) => key.value === path.at(-1))
    .key.range;
  return [text.slice(0, start + 3) + text.slice(start + 4), start];
}

function without(text: string, offsets: number[]): string {
  const document = parseDocument(text, { uniqueKeys: false, version: '1.1' });
  visit(document, {
    Pair: (_, { key }) => (offsets.includes(key.range[0]) ? visit.REMOVE : undefined),
  });
  return String(document);
}

async function manifestsOf(archive: string, text: string) {
  const cwd = writeFiles({ 'values.yaml': text });
  const flags = ['--namespace=ns', `--kube-version=${kubeVersion}`, '--values=values.yaml'];
  const { exitCode, stdout, stderr } = await helm(['template', 'app', archive, ...flags], { cwd });
  expect(exitCode, stderr).toBe(0);
  return stdout.split('\n');
}

describe.skipIf(!charts)('public values', () => {
  test.for([...new Set(cases.map(({ chart }) => chart))])('%s', async (chart: string) => {
    const archive = resolve(charts, chart);
    const own = cases
      .filter((one) => one.chart === chart)
      .map((one) => ({
        ...one,
        text: one.values ? readFileSync(resolve(charts, one.values), 'utf8') : '',
      }));
    const typos = own
      .filter(({ typo }) => typo)
      .map(({ id, text, typo }) => [id, ...misspelt(text, typo)]);
    const found = diagnosticsOf(archive, [
      ...own.map(({ text }) => text),
      ...typos.map(([, text]) => text),
    ]);

    for (const [index, [id, , start]] of typos.entries()) {
      const there = found[own.length + index].filter(({ span }) => span.start === start);
      expect(
        there.map(({ code }) => code),
        id,
      ).toEqual(['unused-value']);
    }
    for (const [index, { id, text, exit }] of own.entries()) {
      const errors = found[index].filter(({ severity }) => severity === 'error');
      expect(
        errors.map(({ message }) => message),
        id,
      ).toHaveLength(exit);
      const unused = found[index]
        .filter(({ code }) => code === 'unused-value')
        .map(({ span }) => span.start);
      if (unused.length === 0) continue;
      const [first, again, cut] = await Promise.all(
        [text, text, without(text, unused)].map((values) => manifestsOf(archive, values)),
      );
      // Some charts make passwords and certificates anew in each run.
      const steady = (lines: string[]) => lines.filter((_, line) => first[line] === again[line]);
      expect(steady(cut), id).toEqual(steady(first));
    }
  });
});
