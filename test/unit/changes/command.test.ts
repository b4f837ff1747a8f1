import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { repositoryOf } from '../../rig/git';
import { helmfileLs } from '../../rig/helmfile';
import { chart, edit } from './fixture';

const state = (...releases: object[]) =>
  `environments: { dev: {}, prod: {} }\n---\n${stringify({ releases: releases.map((one) => ({ chart: './chart', namespace: 'shop', ...one })) })}`;
const changes = (cwd: string, ...args: string[]) =>
  helmfileLs(['changes', '--base', 'HEAD', ...args], { cwd });

function edited(...releases: object[]) {
  const cwd = repositoryOf({ ...chart, 'helmfile.yaml': state({ name: 'web' }, { name: 'db' }) });
  edit(cwd, { 'helmfile.yaml': state(...releases) });
  return cwd;
}

test('each output tells of a changed and a removed release', async () => {
  const cwd = edited({ name: 'web', values: [{ word: 'new' }] });
  expect(await changes(cwd, '-e', 'dev', '--exit-code')).toEqual({
    exitCode: 1,
    stderr: '',
    stdout: [
      'dev',
      '  shop/web: changed',
      '    value word: (not set) → new',
      '    object ConfigMap web: data.word',
      '  shop/db: removed',
      '    A sync leaves it installed. Destroy it first, or keep it with "installed: false".',
      '',
      'Releases since HEAD: 1 removed, 1 changed, in dev.',
      '',
    ].join('\n'),
  });
  const json = await changes(cwd, '--output', 'json');
  expect(json.exitCode).toBe(0);
  expect(JSON.parse(json.stdout)).toMatchObject(
    ['dev', 'prod'].flatMap((environment) => [
      { environment, name: 'web', namespace: 'shop', change: 'changed' },
      { environment, name: 'db', namespace: 'shop', change: 'removed', leftInstalled: true },
    ]),
  );
  expect(json.stdout).not.toContain('apiVersion');
  expect(await changes(cwd, '-e', 'dev', '-f', 'helmfile.yaml', '--output', 'selectors')).toEqual({
    exitCode: 0,
    stdout: 'name=web,namespace=shop\n',
    stderr: 'In dev, a sync leaves db installed as it was.\n',
  });
});

test("in Markdown, users' text stays text", async () => {
  const odd = '| @all </code></details> ``` [a](b) <img src=x> *a* _b_ \\ $x$\n```\n# h';
  const cwd = edited(
    { name: 'web', values: [{ word: odd }] },
    { name: 'db' },
    { name: 'new', namespace: odd },
  );
  const { stdout } = await changes(cwd, '-e', 'dev', '--output', 'markdown');
  const html = new MarkdownIt({ html: true, linkify: true }).render(stdout);
  const tags = html.match(/(?<=<)\w+/g);
  expect([...new Set(tags)].sort().join(' ')).toBe(
    'code details h3 p pre summary table tbody td th thead tr',
  );
  expect(['details', 'td', 'pre'].map((name) => tags.filter((tag) => tag === name).length)).toEqual(
    [2, 8, 2],
  );
  expect(html.match(/<\/details>/g)).toHaveLength(2);
  expect(html.replace(/<code[^]*?<\/code>/g, '')).not.toContain('@all');
});

test('no change exits with 0, and whatever keeps it from an answer with 2', async () => {
  const cwd = edited({ name: 'db' }, { name: 'web' });
  expect(await changes(cwd, '--exit-code')).toEqual({
    exitCode: 0,
    stdout: 'No release has changed since HEAD.\n',
    stderr: '',
  });
  const refusal = (text: string) => ({ exitCode: 2, stderr: expect.stringContaining(text) });
  expect(await changes(cwd, '-e', 'qa')).toMatchObject(
    refusal('No state file defines the environment "qa"'),
  );
  expect(await changes(cwd, '-f', 'gone/none.yaml')).toMatchObject(
    refusal('exists neither here nor in the revision'),
  );
  expect(await changes(cwd, '--base=--help')).toMatchObject(refusal('"--help" names no commit'));
  edit(cwd, { 'helmfile.yaml': state({ name: 'web', wiat: true }) });
  expect(await changes(cwd, '--exit-code')).toMatchObject(refusal('does not load in dev'));
});
