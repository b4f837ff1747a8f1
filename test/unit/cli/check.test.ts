import { describe, expect, test } from 'vitest';
import { version } from '../../../package.json';
import { writeFiles } from '../../rig/files';
import { helmfileLs } from '../../rig/helmfile';
import { state } from '../service/harness';

const typo = state('a', '    wiat: true\n');
const run = (files, args, options = {}) => helmfileLs(args, { cwd: writeFiles(files), ...options });
async function check(files, ...args) {
  const { exitCode, stdout } = await run(files, ['check', '--output', 'json', ...args]);
  return [
    exitCode,
    ...JSON.parse(stdout).map(({ file, severity, code }) => `${file} ${severity} ${code}`),
  ];
}

describe.concurrent('check', () => {
  test('prints the place, the line and a caret', async () => {
    const text =
      'releases:\n  - {name: a, description: "🚀", wiat: true, chart: oci://example.com/c}\n';
    const { exitCode, stdout } = await run({ 'a/helmfile.yaml': text }, ['check']);
    expect(exitCode).toBe(1);
    expect(stdout.split('\n')).toEqual([
      expect.stringMatching(/^a\/helmfile\.yaml:2:34: error: .*`wait`.* \[unknown-key\]$/),
      `  2 | ${text.split('\n')[1]}`,
      `    | ${' '.repeat(33)}^^^^`,
      '',
      '1 error in 1 entry file.',
      '',
    ]);
  });

  test('shows no password and no terminal escape from a source line', async () => {
    const text = 'repositories:\n  - {nmae: "\x1b[2J", password: hunter22}\n';
    const { stdout } = await run({ 'helmfile.yaml': text }, ['check']);
    expect(stdout).toContain('password: ***');
    expect([stdout.includes('hunter22'), stdout.includes('\x1b')]).toEqual([false, false]);
  });

  test('prints JSON with places that count from 1', async () => {
    const { stdout } = await run({ 'a b/helmfile.yaml': typo }, ['check', '--output', 'json']);
    const place = { file: 'a b/helmfile.yaml', line: 4, column: 5, endLine: 4, endColumn: 9 };
    expect(JSON.parse(stdout)).toEqual([
      { ...place, severity: 'error', code: 'unknown-key', message: expect.any(String) },
    ]);
  });

  test('annotates for GitHub, with paths from the checkout', async () => {
    const checkout = writeFiles({ 'deploy/a,b/helmfile.yaml': typo });
    const options = { cwd: `${checkout}/deploy`, env: { GITHUB_WORKSPACE: checkout } };
    const { stdout } = await helmfileLs(['check', '--output', 'github'], options);
    expect(stdout).toMatch(
      /^::error file=deploy\/a%2Cb\/helmfile.yaml,line=4,endLine=4,col=5,endColumn=9,title=unknown-key::.+\n$/,
    );
  });

  test('prints SARIF', async () => {
    const { stdout } = await run({ 'a b/helmfile.yaml': typo }, ['check', '--output', 'sarif']);
    const [{ tool, results }] = JSON.parse(stdout).runs;
    const physicalLocation = {
      artifactLocation: { uri: 'a%20b/helmfile.yaml' },
      region: { startLine: 4, startColumn: 5, endLine: 4, endColumn: 9 },
    };
    expect(results).toMatchObject([
      { ruleId: 'unknown-key', level: 'error', locations: [{ physicalLocation }] },
    ]);
    expect(tool.driver.rules.map(({ id }) => id)).toContain('unknown-key');
  });

  test('doubles every brace in the message strings of SARIF', async () => {
    const files = { 'helmfile.yaml': '"a{0}}": 1\n' };
    const { stdout } = await run(files, ['check', '--output', 'sarif']);
    const texts: string[] = [];
    const { runs } = JSON.parse(stdout, (key, value) => {
      if (key === 'text' || key === 'markdown') texts.push(value);
      return value;
    });
    expect(runs[0].results[0].message.text).toContain('a{{0}}}}');
    expect(texts.filter((text) => text.includes('{{{{'))).not.toEqual([]);
    expect(texts.filter((text) => /[{}]/.test(text.replace(/\{\{|\}\}/g, '')))).toEqual([]);
  });

  const byEnvironment = {
    'helmfile.yaml.gotmpl': `environments:\n  dev: {values: [{name: a}]}\n  prod: {}\n---\n${state('{{ .Values.name }}')}`,
  };
  const missingValue = 'helmfile.yaml.gotmpl error template-error';
  const two = {
    'a/helmfile.yaml': typo,
    'b/helmfile.yaml': `bases: [base.yaml]\n${typo}`,
    'b/base.yaml': 'helmDefaults: {}\n',
    'c.yaml': 'a: 1\n',
  };
  const orphan = { 'app.yaml.gotmpl': state('{{ .Values.name }}') };
  test.each([
    ['every environment', byEnvironment, [], [1, missingValue]],
    ['one environment', byEnvironment, ['-e', 'dev'], [0]],
    ['state values', byEnvironment, ['--state-values-set', 'name=b'], [0]],
    [
      'a lower severity',
      two,
      ['-f', 'a/helmfile.yaml', '--rule', 'unknown-key=warning'],
      [0, 'a/helmfile.yaml warning unknown-key'],
    ],
    ['a rule turned off', two, ['--rule', 'unknown-key=off'], [0]],
    ['an excluded folder', two, ['--exclude', 'a'], [1, 'b/helmfile.yaml error unknown-key']],
    ['the entry that reads a file', two, ['b/base.yaml'], [1, 'b/helmfile.yaml error unknown-key']],
    ['a folder', two, ['a'], [1, 'a/helmfile.yaml error unknown-key']],
    ["a file that is none of helmfile's", two, ['c.yaml'], [0]],
    [
      'a path that nothing includes',
      orphan,
      ['app.yaml.gotmpl'],
      [0, 'app.yaml.gotmpl warning template-error'],
    ],
    [
      'the same with -f',
      orphan,
      ['-f', 'app.yaml.gotmpl'],
      [1, 'app.yaml.gotmpl error template-error'],
    ],
    ['a file that is missing', {}, ['-f', 'absent.yaml'], [1]],
    [
      'an older helmfile',
      { 'helmfile.yaml': state('a', '    description: b\n') },
      ['--helmfile-version', 'v1.2'],
      [1, 'helmfile.yaml error unknown-key'],
    ],
  ])('takes %s', async (_, files, args, expected) => {
    expect(await check(files, ...args)).toEqual(expected);
  });

  test.each([
    [[], {}, false],
    [[], { FORCE_COLOR: '1' }, true],
    [[], { FORCE_COLOR: '1', NO_COLOR: '1' }, false],
    [['--color'], { NO_COLOR: '1' }, true],
  ])('colour with %j and %j: %s', async (args, env, isColored) => {
    const { stdout } = await run({ 'helmfile.yaml': typo }, ['check', ...args], { env });
    expect(stdout.includes('\x1b[')).toBe(isColored);
  });
});

describe.concurrent('list', () => {
  test('reads standard input', async () => {
    const { stdout } = await run({}, ['list', '-f', '-', '--output', 'json'], {
      input: state('a'),
    });
    expect(JSON.parse(stdout)).toMatchObject([{ name: 'a' }]);
  });

  test('prints what it cannot know as <unknown>, and says why', async () => {
    const text = state('a', '    version: {{ exec "git" (list) }}\n');
    const { exitCode, stdout, stderr } = await run({ 'helmfile.yaml.gotmpl': text }, ['list']);
    expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/\t<unknown>\n$/)]);
    expect(stderr).toMatch(/helmfile\.yaml\.gotmpl:4:\d+: .*exec/);
  });

  test('gives 3 for an unknown flag, as helmfile does', async () => {
    expect(await run({}, ['list', '--bogus'])).toMatchObject({ exitCode: 3, stdout: '' });
  });

  test('explains a failure on stderr', async () => {
    const { exitCode, stdout, stderr } = await run({ 'helmfile.yaml': typo }, ['list']);
    expect([exitCode, stdout]).toEqual([1, '']);
    expect(stderr).toMatch(/^helmfile\.yaml:4:5: error: .*\[unknown-key\]/);
  });
});

describe.concurrent('usage', () => {
  test.each([
    [['--version'], `${version}\n`],
    [['--help'], expect.stringMatching(/--stdio[^]*check[^]*list/)],
    [['help', 'list'], expect.stringContaining('--selector')],
  ])('%j', async (args, stdout) => {
    expect(await run({}, args)).toEqual({ exitCode: 0, stdout, stderr: '' });
  });

  test.each([
    [[], /Usage/],
    [['sync'], /unknown command 'sync'/],
    [['check', '--bogus'], /--bogus/],
    [['check', '--output', 'xml'], /human, json/],
    [['check', '--rule', 'unknown-kye=off'], /"unknown-key"/],
    [['check', '--rule', 'unknown-key'], /LEVEL/],
    [['check', '--helmfile-version', 'new'], /1\.5\.2/],
    [['check', 'absent.yaml'], /absent\.yaml does not exist/],
    [['check', '-e', 'prdo'], /"prdo"/],
  ])('refuses %j on stderr', async (args, says) => {
    const result = await run({ 'helmfile.yaml': state('a') }, args);
    expect(result).toEqual({ exitCode: 2, stdout: '', stderr: expect.stringMatching(says) });
  });
});
