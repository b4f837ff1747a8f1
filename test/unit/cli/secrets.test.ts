// pre-commit hands `check` the files of a commit that match the hook's pattern, and no others.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { parse } from 'yaml';
import { root, writeFiles } from '../../rig/files';
import { helmfileLs } from '../../rig/helmfile';

const [hook] = parse(readFileSync(join(root, '.pre-commit-hooks.yaml'), 'utf8'));

const state = `environments:
  dev: {}
  prod: { secrets: [prod.json] }
---
releases:
  - { name: web, chart: oci://example.com/c, secrets: ['secrets/{{ .Release.Name }}'], missingFileHandler: Info }
`;

test.concurrent.for(['prod.json', 'secrets/web'])(
  'a commit of nothing but %s in clear is refused, and its values are not printed',
  async (name, { expect }) => {
    const encrypted = '{"a": "ENC[x]", "sops": {"mac": "ENC[x]"}}';
    const files = { 'helmfile.yaml': state, 'prod.json': encrypted, [name]: '{"a": "hunter22"}' };
    expect(name).toMatch(new RegExp(hook.files));
    const { exitCode, stdout } = await helmfileLs(['check', name], { cwd: writeFiles(files) });
    expect([exitCode, stdout]).toEqual([1, expect.stringContaining('is not encrypted')]);
    expect(stdout).not.toContain('hunter22');
  },
);
