// Real workspaces, each with what the real helmfile answered.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkOnce } from '../../../server/src/service/check-once';
import { normalizePath } from '../../../server/src/text/paths';

const corpus = process.env.HELMFILE_CORPUS;
const cases = corpus ? JSON.parse(readFileSync(join(corpus, 'cases.json'), 'utf8')) : [];

if (!corpus) console.warn('The rules were not tried on the corpus: HELMFILE_CORPUS is not set.');

describe.runIf(corpus)('the corpus', () => {
  test('a workspace whose values render has no error', () => {
    const sound = cases.filter((each) => each.valuesRender);
    expect(sound).not.toEqual([]);
    expect(sound.flatMap(errorsOf)).toEqual([]);
  });

  test.each(cases.filter((each) => each.exit === 1))(
    '$id has an error where helmfile failed',
    (each) => {
      expect(errorsOf(each)).toContainEqual(expect.objectContaining(expectationOf(each.error)));
    },
  );
});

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
    client: { helmfileVersion: '1.5.2' },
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
