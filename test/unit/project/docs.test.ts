import { execa } from 'execa';
import Slugger from 'github-slugger';
import MarkdownIt from 'markdown-it';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../../package.json';
import { builtServer } from '../../rig/build';
import { copyExample, root } from '../../rig/files';
import { homeEnv } from '../../rig/helmfile';

const docs = readdirSync(join(root, 'docs')).filter((name) => name.endsWith('.md'));
const pages = [
  'README.md',
  'CHANGELOG.md',
  'CONTRIBUTING.md',
  ...docs.map((name) => `docs/${name}`),
];
const text = (page) => readFileSync(join(root, page), 'utf8');
const tokens = (page) => new MarkdownIt().parse(text(page), {});

function links(page) {
  return tokens(page)
    .flatMap((token) => token.children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .filter((link) => !/^[a-z]+:/.test(link));
}

function anchors(page) {
  const slugger = new Slugger();
  return tokens(page).flatMap((token, index, all) =>
    token.type === 'heading_open' ? slugger.slug(all[index + 1].content) : [],
  );
}

test.each(pages)('the links of %s lead somewhere', (page) => {
  const broken = links(page).filter((link) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(root, target)) || (anchor && !anchors(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test('the README links to every page', () => {
  expect(links('README.md')).toEqual(expect.arrayContaining(pages.slice(1)));
});

test.each(pages)('%s names only scripts, settings and commands that exist', (page) => {
  const scripts = text(page).match(/(?<=npm run )[\w:]+/g) ?? [];
  expect(scripts.filter((name) => !(name in manifest.scripts))).toEqual([]);
  const names = text(page).match(/helmfileWorkspace(\.\w+)+/g) ?? [];
  const declared = JSON.stringify(manifest.contributes);
  expect(names.filter((name) => !declared.includes(`"${name}"`))).toEqual([]);
});

const commandLines = pages
  .flatMap(tokens)
  .filter((token) => token.type === 'fence' && token.info === 'sh')
  .flatMap((token) => token.content.split('\n'))
  .filter((line) => line.startsWith('helmfile-ls '));

test.runIf(process.platform !== 'win32').each([...new Set(commandLines)])('%s', async (line) => {
  const script = `program() { "$NODE" "$PROGRAM" "$@"; }\n${line.replace('helmfile-ls', 'program')}`;
  const { exitCode, stderr } = await execa('sh', ['-c', script], {
    cwd: copyExample(),
    env: { ...homeEnv(), NODE: process.execPath, PROGRAM: await builtServer() },
    extendEnv: false,
    input: '',
    reject: false,
  });
  expect(exitCode, stderr).toBe(0);
});

test.each(['docs/architecture.md', 'CONTRIBUTING.md'])(
  '%s names only sources that exist',
  (page) => {
    const sources = ['common/src', 'server/src', 'client/src', 'test'].flatMap((folder) =>
      readdirSync(join(root, folder), { recursive: true }).map(
        (path) => `/${folder}/${path.replaceAll('\\', '/')}`,
      ),
    );
    const named = text(page).match(/(?<=`)[a-z][a-z\d./-]*(\.ts|\/)(?=`)/g);
    const isMissing = (name) => !sources.some((path) => `${path}/`.includes(`/${name}`));
    const notSources = ['dist/', 'example/', 'docs/images/', 'test-output/'];
    expect(named.filter((name) => isMissing(name) && !notSources.includes(name))).toEqual([]);
  },
);
