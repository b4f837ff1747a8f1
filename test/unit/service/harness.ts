import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createService } from '../../../server/src/service';
import { normalizePath, relativePath } from '../../../server/src/text/paths';
import { writeFiles } from '../../rig/files';

export const release = (name, more = '') =>
  `  - name: ${name}\n    chart: oci://example.com/c\n${more}`;
export const state = (name, more = '') => `releases:\n${release(name, more)}`;

/** A service on these files, or on a folder. Paths in and out are relative to the folder. */
export function serve(files, { client = {}, variables = {} } = {}) {
  const folder = typeof files === 'string' ? files : writeFiles(files);
  const relative = (file) => relativePath(normalizePath(folder), file);
  const path = (name) => join(folder, name);
  const shown = new Map();
  const history = [];
  const changes = [];
  const errors = [];
  const service = createService({
    folders: [folder],
    // The charts of these workspaces are nowhere, so that hint would stand on each release.
    client: { ...client, settings: { rules: { 'chart-not-fetched': 'off' }, ...client.settings } },
    variables,
    onDiagnostics(file, diagnostics, snapshot) {
      const described = diagnostics.map(({ span, severity, code, message }) => {
        const { line, character } = snapshot.place(span).range.start;
        const text = snapshot.text(file)?.slice(span.start, span.end);
        return { file: relative(file), line: line + 1, character, text, severity, code, message };
      });
      shown.set(file, described);
      history.push(described);
    },
    onChanged: (entries) => changes.push(...entries.map(relative)),
    onError: (error) => errors.push(error),
  });
  onTestFinished(() => service.dispose());

  async function diagnostics() {
    await service.settled();
    if (errors.length > 0) throw errors[0];
    return [...shown.keys()].sort().flatMap((file) => shown.get(file));
  }

  return {
    ...{ service, folder, path, history, changes, errors, diagnostics },
    codes: async () => (await diagnostics()).map(({ file, code }) => `${file} ${code}`),
    entries: async () => (await service.entries()).map(({ file }) => relative(file)).sort(),
    type: (name, text) => service.setText(path(name), text),
    deployment: (name = 'helmfile.yaml', environment = undefined) =>
      service.deployment({ entry: path(name), environment }),
    /** Changes the disk and reports it, as a watcher would. Without a text, deletes. */
    save(name, text = undefined) {
      mkdirSync(dirname(path(name)), { recursive: true });
      if (text === undefined) rmSync(path(name), { recursive: true, force: true });
      else writeFileSync(path(name), text);
      service.filesChanged([path(name)]);
    },
  };
}
