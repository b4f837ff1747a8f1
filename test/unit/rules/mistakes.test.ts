// Small workspaces with mistakes that people have made. Each starts with `=== SEVERITY title` and
// perhaps `env: NAME`, each file with `--- name`, and `«` marks the lines where the diagnostic may stand.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkOnce } from '../../../server/src/service/check-once';
import { normalizePath } from '../../../server/src/text/paths';
import { writeFiles } from '../../rig/files';

const path = process.env.HELMFILE_MISTAKES;
if (!path) console.warn('The known mistakes were not tried: HELMFILE_MISTAKES is not set.');

/** The workspaces deploy `./c`, which takes any values and renders none of them. */
const chart = {
  'c/Chart.yaml': 'apiVersion: v2\nname: c\nversion: 1.0.0\n',
  'c/templates/values.yaml': 'kind: Values\nvalues: {{ toJson .Values }}\n',
};

const workspaces = (path ? readFileSync(path, 'utf8') : '').split(/^=== /m).slice(1).map(parse);

describe.runIf(path)('known mistakes', () => {
  const withCrlf = workspaces.map(({ title, files, ...rest }) => ({
    ...rest,
    title: `${title}, with CRLF`,
    files: Object.fromEntries(
      Object.entries(files).map(([name, text]) => [name, text.replaceAll('\n', '\r\n')]),
    ),
  }));
  test.for([...workspaces, ...withCrlf])('$title', ({ severity, environment, files, marks }) => {
    const folder = normalizePath(writeFiles({ ...chart, ...files }));
    const { diagnostics, snapshot } = checkOnce({
      folder,
      paths: [],
      texts: new Map(),
      client: {},
      variables: {},
      flags: { environment, options: {} },
      onError: (error) => expect.unreachable(String(error)),
    });
    const found = diagnostics
      .filter((each) => each.severity === 'error' || each.severity === 'warning')
      .map(({ span, severity }) => {
        const line = snapshot.text(span.file).slice(0, span.start).split('\n').length;
        return `${severity} ${posix.relative(folder, span.file)}:${line}`;
      });
    expect(found).toHaveLength(1);
    expect(marks.map((mark) => `${severity} ${mark}`)).toContain(found[0]);
  });
});

function parse(text: string) {
  const [head, ...pieces] = text.split(/^--- (.+)\n/m);
  const [, severity, title] = /^(\w+) (.*)/.exec(head);
  const files: Record<string, string> = {};
  const marks: string[] = [];
  for (let index = 0; index < pieces.length; index += 2) {
    const [name, content] = pieces.slice(index, index + 2);
    files[name] = content.replaceAll(/ *«/g, '');
    for (const [number, line] of content.split('\n').entries())
      if (line.includes('«')) marks.push(`${name}:${number + 1}`);
  }
  return { severity, title, environment: /^env: (.+)/m.exec(head)?.[1], files, marks };
}
