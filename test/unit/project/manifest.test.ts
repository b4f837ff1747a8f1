import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../../package.json';
import { root } from '../../rig/files';

const { commands, menus, configuration } = manifest.contributes;
const settings = [configuration].flat().flatMap((section) => Object.entries(section.properties));

test.each(settings)('%s has a description, a scope, a default and bounds', (name, setting) => {
  expect(name).toMatch(/^helmfileWorkspace\./);
  expect(setting.markdownDescription ?? setting.description).toMatch(/\w+.*[.`)]$/s);
  expect(setting).toHaveProperty('scope');
  expect(setting).toHaveProperty('default');
  if (['integer', 'number'].includes(setting.type)) {
    expect(setting.default).toBeGreaterThanOrEqual(setting.minimum);
    expect(setting.default).toBeLessThanOrEqual(setting.maximum);
  }
});

test('commands are declared once, under our prefix and category', () => {
  const ids = commands.map(({ command }) => command);
  expect(ids).toEqual([...new Set(ids)]);
  expect(ids.filter((id) => !id.startsWith('helmfileWorkspace.'))).toEqual([]);
  expect(commands.filter(({ category }) => category !== 'Helmfile')).toEqual([]);
});

test('menus name only declared commands', () => {
  const declared = new Set(commands.map(({ command }) => command));
  const used = Object.values(menus).flatMap((items) => items.flatMap((item) => item.command ?? []));
  expect(used.filter((id) => !declared.has(id))).toEqual([]);
});

test('the files that the manifest names exist', () => {
  const paths = JSON.stringify(manifest).match(/(?<=")(\.\/)?(media|syntaxes|schema)\/[^"]+/g);
  expect(paths.filter((path) => !existsSync(join(root, path)))).toEqual([]);
});
