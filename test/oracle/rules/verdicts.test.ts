// An error must mean that the real helmfile or Helm fails, and anything less that they do not.
import { describe, test } from 'vitest';
import { rules } from '../../../server/src/rules';
import { writeFiles } from '../../rig/files';
import { helmfile } from '../../rig/helmfile';
import { helmfileVersion, isPinnedHelmfile } from '../../rig/tools';
import { cases } from '../../unit/rules/cases';
import { CHART, check, parseFixture, type Case, type Texts } from '../../unit/rules/fixture';

const TEMPLATE = ['template', '--skip-deps'];

/** By exit code. 2 is a crash, and 3 says that there is no release. */
const OUTCOMES = ['works', 'fails', 'fails', 'works'];

describe.concurrent.each(Object.entries(cases))('%s', (_, group) => {
  test.for(group.filter(({ real }) => real !== false))('$name', async (each, { expect }) => {
    const { texts, expected } = parseFixture(each.fixture);
    const { exitCode, stdout, stderr } = await run(texts, each);
    expect(OUTCOMES[exitCode], stderr).toBe(ourOutcome(texts, each));
    if (!isPinnedHelmfile) return;
    const isMarked = expected.some((label) => / error /.test(label));
    expect(OUTCOMES[exitCode], stderr).toBe(isMarked ? 'fails' : 'works');
    if ('prints' in each) expect(stdout).toContain(each.prints);
  });
});

/** The examples that `template` cannot judge as they stand. */
const SPECIAL: Record<string, Partial<Case>> = {
  'missing-env': { variables: { WEB_VERSION: '1.0.0' } },
  'invalid-dependency': { real: ['template'] },
  'unknown-repository': { real: ['list'] },
  'unknown-chart': { real: ['build'] },
  'unknown-version': { real: ['build'] },
  'chart-not-fetched': { real: ['build'] },
  'newer-version': { real: ['build'] },
  'lock-mismatch': { real: ['build'] },
  'too-many-files': { real: ['-l', 'name=tenant-1', 'list'] },
  'selector-no-match': { real: ['--allow-no-matching-release', 'list'] },
};

test.concurrent.for(rules)(
  'the example of $code',
  async ({ code, severity, example }, { expect }) => {
    const { exitCode, stderr } = await run({ ...example, ...CHART }, SPECIAL[code] ?? {});
    const written = severity === 'error' ? 'fails' : 'works';
    const outcome = isPinnedHelmfile
      ? written
      : ourOutcome({ ...example, ...CHART }, SPECIAL[code] ?? {});
    expect(OUTCOMES[exitCode], stderr).toBe(outcome);
  },
);

function ourOutcome(texts: Texts, settings: Partial<Case>) {
  const diagnostics = check(texts, { ...settings, helmfileVersion });
  return diagnostics.some(({ severity }) => severity === 'error') ? 'fails' : 'works';
}

function run(texts: Texts, { real, variables, encoding }: Partial<Case>) {
  const [first] = Object.keys(texts);
  const marked = `\uFEFF${texts[first]}`;
  const encoded = encoding
    ? Buffer.from(marked, encoding === 'utf-16' ? 'utf16le' : 'utf8')
    : texts[first];
  const cwd = writeFiles({ ...texts, [first]: encoded });
  const entry = first.replace(/^(helmfile\.d)\/.*/, '$1');
  return helmfile(['-f', entry, ...(real || TEMPLATE)], { cwd, env: variables });
}
