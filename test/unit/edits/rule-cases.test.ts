// The trial must not turn down the fixes that the rules' own cases show to be right.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { finished } from '../../../server/src/charts';
import { quickFixesOf } from '../../../server/src/features';
import { checkOnce } from '../../../server/src/service/check-once';
import { normalizePath } from '../../../server/src/text/paths';
import { writeFiles } from '../../rig/files';
import { cases } from '../rules/cases';
import { parseFixture } from '../rules/fixture';

const withFixes = Object.values(cases)
  .flat()
  .filter(({ fixed, encoding, orphan }) => fixed && !encoding && !orphan);

test.each(withFixes)('the fix for $name is offered', (each) => {
  const { texts } = parseFixture(each.fixture);
  const folder = normalizePath(writeFiles(texts));
  const entry = Object.keys(texts)[0].replace(/^(helmfile\.d)\/.*/, '$1');
  const helm = join(folder, '.helm');
  const { snapshot, diagnostics } = checkOnce({
    folder,
    paths: [],
    texts: new Map(),
    client: { helmfileVersion: each.helmfileVersion, clusters: each.clusters },
    variables: { HELM_CONFIG_HOME: helm, HELM_CACHE_HOME: helm, ...each.variables },
    flags: {
      entry: { file: `${folder}/${entry}`, cwd: folder },
      options: { namespace: each.namespace },
    },
    onError: (error) => {
      throw error;
    },
  });
  const diagnostic = diagnostics.find((one) => one.fixes().some(({ command }) => !command));
  const titles = finished(quickFixesOf(snapshot, diagnostic)).map(({ title }) => title);
  expect(titles).toContain(diagnostic.fixes().find(({ command }) => !command).title);
});
