import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Git } from '../../../client/src/changes/git';
import { maskedReport } from '../../../client/src/changes/masking';
import { readRevision } from '../../../client/src/changes/revision';
import type { Revision } from '../../../common/src/changes-protocol';
import { finished } from '../../../server/src/charts';
import { changesSince } from '../../../server/src/service/changes';
import { normalizePath } from '../../../server/src/text/paths';
import { writeFiles } from '../../rig/files';
import { homeEnv } from '../../rig/helmfile';

export type Files = Record<string, string>;
/** Null deletes a file. */
export type Edits = Record<string, string | null>;

export const chart: Files = {
  'chart/Chart.yaml': 'apiVersion: v2\nname: app\nversion: 1.0.0\n',
  'chart/values.yaml': 'word: plain\nextra: { enabled: false, size: 1 }\n',
  'chart/templates/config.yaml': [
    'apiVersion: v1',
    'kind: ConfigMap',
    'metadata: { name: {{ .Release.Name }} }',
    'data:',
    '  word: {{ .Values.word | quote }}',
    '  {{- if .Values.extra.enabled }}',
    '  size: {{ .Values.extra.size | quote }}',
    '  {{- end }}',
    '',
  ].join('\n'),
};

export function edit(folder: string, edits: Edits): void {
  for (const [path, text] of Object.entries(edits)) {
    if (text === null) rmSync(join(folder, path), { recursive: true });
    else writeFiles({ [path]: text }, folder);
  }
}

export function compared(folder: string, revision: Revision, variables = {}, texts = new Map()) {
  const options = { folders: [normalizePath(folder)], client: {}, texts, revision };
  return maskedReport(
    finished(changesSince({ ...options, variables: { ...homeEnv(), ...variables } })),
  );
}

/** Compares two sets of files, with no git between them. */
export function between(before: Files, edits: Edits, variables = {}) {
  const top = writeFiles(before);
  edit(top, edits);
  const files = Object.keys(edits).map((path) =>
    before[path] === undefined
      ? { path, kind: 'absent' as const }
      : { path, kind: 'file' as const, base64: Buffer.from(before[path]).toString('base64') },
  );
  return compared(top, { top, commit: '', files }, variables);
}

export async function since(folder: string, base = 'HEAD') {
  return compared(folder, await readRevision(new Git(folder, homeEnv()), base)).report;
}

/** Such as `web changed`. The environment comes first where it is not `default`. */
export const briefly = ({ changes }) =>
  changes.map(({ environment, name, change }) =>
    `${environment === 'default' ? '' : environment} ${name} ${change}`.trim(),
  );
