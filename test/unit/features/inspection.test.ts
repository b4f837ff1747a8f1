// What the hover says inside `and` and `or`, and revealing in Effective Values.
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { FROM_OS, lines, useWorkspaces, withValues } from './fixture';

const open = useWorkspaces();

describe('a hover on an argument of `and` or `or`', () => {
  async function hover(action: string) {
    const { ask, textAt } = await open(withValues(`- a: {{ ${action} }}`));
    const { contents, range } = await ask('hover');
    const cells = [...contents.value.matchAll(/^\| `\w+` \| (.*?) \|/gm)].map(([, cell]) => cell);
    return [textAt(range), ...cells];
  }
  const skipped = 'not evaluated';

  test.each([
    ['and (hasKey .Values "gone") .Values.go$0ne', '.Values.gone', skipped, skipped],
    ['and false .Values.go$0ne.deeper', '.Values.gone', skipped, skipped],
    ['or true .Values.go$0ne', '.Values.gone', skipped, skipped],
    ['and false (eq .Values.go$0ne 1)', '.Values.gone', skipped, skipped],
    ['and false (e$0q .Values.gone 1)', 'eq', skipped, skipped],
    ['and false (eq .Values.gone "o$0n")', 'eq .Values.gone "on"', skipped, skipped],
    ['or (and false .Values.go$0ne) 7', '.Values.gone', skipped, skipped],
    ['and (eq .Environment.Name "prod") .Values.go$0ne', '.Values.gone', skipped, 'fails'],
    ['and (eq .Environment.Name "prod") .Values.repl$0icas', '.Values.replicas', skipped, '`3`'],
    ['and .Values.go$0ne false', '.Values.gone', 'fails', 'fails'],
    ['an$0d .Values.gone false', 'and', 'fails', 'fails'],
    ['an$0d false .Values.gone', 'and', '`false`', '`false`'],
    ['and false "o$0n"', 'and false "on"', '`false`', '`false`'],
  ])('%s', async (action, ...expected) => {
    expect(await hover(action)).toEqual(expected);
  });

  test('says nothing in a branch that no environment takes', async () => {
    const files = withValues('- a: x{{ if false }}{{ and false .Values.go$0ne }}{{ end }}');
    expect(await (await open(files)).ask('hover')).toBeNull();
  });
});

test('Effective Values reveals what it masks, in that one answer', async () => {
  const { client, entry } = await open(
    lines(
      'releases:',
      '  - name: app',
      '    chart: r/c',
      '    values:',
      '      - db: { password: hunter2, host: {{ env "FROM_OS" }} }',
      '        env: [{ name: API_TOKEN, value: abc }]',
    ),
  );
  const { releases } = await client.request('helmfile/deployment', { entry });
  const values = (revealed?: boolean) =>
    client.request('helmfile/effectiveValues', { entry, release: releases[0].key, revealed });
  expect(parse(await values(true))).toEqual({
    db: { password: 'hunter2', host: FROM_OS },
    env: [{ name: 'API_TOKEN', value: 'abc' }],
  });
  expect(await values()).not.toMatch(new RegExp(`hunter2|abc|${FROM_OS}`));
});
