// Real workspaces, each with what the pinned helmfile answered. For another version, our own `list`
// tells which of them load: ../state/corpus.test.ts holds that to the real program.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { helmfileHas } from '../../../common/src/capabilities';
import { checkOnce } from '../../../server/src/service/check-once';
import { listReleases } from '../../../server/src/state';
import { normalizePath } from '../../../server/src/text/paths';
import { helmfileVersion, isPinnedHelmfile } from '../../rig/tools';
import { ours } from '../state/compare';

const corpus = process.env.HELMFILE_CORPUS;
const cases = corpus ? JSON.parse(readFileSync(join(corpus, 'cases.json'), 'utf8')) : [];

if (!corpus) console.warn('The rules were not tried on the corpus: HELMFILE_CORPUS is not set.');

describe.runIf(corpus)('the corpus', () => {
  test('a workspace whose values render has no error', () => {
    const sound = cases.filter((each) => each.valuesRender && faultsOf(each).length === 0);
    expect(sound).not.toEqual([]);
    // That they render was measured with the pinned helmfile, whose handler excuses more files.
    const isExcused = ({ code }) =>
      code === 'missing-file' && !helmfileHas(helmfileVersion, 'topLevelHandler');
    // Values render without the chart. This is helmfile's own test that it refuses to pull `latest`.
    const errors = sound.flatMap(errorsOf).filter((error) => !isExcused(error));
    expect(errors).toMatchObject([{ code: 'invalid-version', text: '"latest"' }]);
  });

  test.each(cases.filter((each) => faultsOf(each).some(isError)))(
    '$id has an error where helmfile failed',
    (each) => {
      expect(errorsOf(each)).toContainEqual(
        expect.objectContaining(isPinnedHelmfile ? expectationOf(each.error) : {}),
      );
    },
  );
});

/** The kinds of fault that keep a workspace from loading. */
function faultsOf({ exit, dir, cwd, file, environment, env }): string[] {
  if (isPinnedHelmfile) return exit === 0 ? [] : ['recorded'];
  const loaded = ours(join(corpus, dir, cwd), { file, environment, variables: env });
  return listReleases(loaded, []).faults.map((each) => ('fault' in each ? each.fault : each).kind);
}

/** A variable that is not set is only a warning, since the run may be given it. */
function isError(kind: string): boolean {
  return kind !== 'missing-env';
}

function expectationOf(error: string) {
  const field = /field (\w+) not found/.exec(error)?.[1];
  if (field) return { code: expect.stringMatching(/^(unknown|removed)-key$/), text: field };
  const key = /map has no entry for key "(\w+)"/.exec(error)?.[1];
  if (key) return { code: 'template-error', text: key };
  if (error.includes('cannot unmarshal'))
    return { code: expect.stringMatching(/^(wrong-type|swallowed-line)$/) };
  return { code: 'template-in-plain-yaml', text: expect.stringMatching(/^\{\{/) };
}

function errorsOf({ id, dir, cwd, file, environment, env }) {
  const folder = normalizePath(join(corpus, dir, cwd));
  const { diagnostics, snapshot } = checkOnce({
    folder,
    paths: [],
    texts: new Map(),
    client: { helmfileVersion },
    variables: env,
    flags: {
      entry: { file: normalizePath(join(folder, file)), cwd: folder },
      environment,
      options: {},
    },
    onError: (error) => {
      throw error;
    },
  });
  return diagnostics
    .filter(({ severity }) => severity === 'error')
    .map(({ code, message, span }) => ({
      id,
      code,
      message,
      text: snapshot.text(span.file).slice(span.start, span.end),
    }));
}
