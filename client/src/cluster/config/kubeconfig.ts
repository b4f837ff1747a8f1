// Merges kubeconfig files by kubectl's rules. client-node's own loader differs from them: it throws
// on a missing file or a repeated name, and lets the last file's current context win.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parseDocument } from 'yaml';
import { listAt, mapAt, messageOf, textAt } from '../../util/untyped';
import type { ClusterSettings } from '../model/types';
import { kubeconfigFiles } from './files';

export interface Kubeconfig {
  files: string[];
  currentContext: string;
  contexts: Map<string, KubeconfigEntry>;
  clusters: Map<string, KubeconfigEntry>;
  users: Map<string, KubeconfigEntry>;
  problem?: string;
}

export interface KubeconfigEntry {
  fields: Record<string, unknown>;
  /** The folder of the file that defines the entry, which its relative paths start from. */
  folder: string;
}

export function loadKubeconfig({ env, cwd }: ClusterSettings): Kubeconfig {
  const merged: Kubeconfig = {
    files: [...new Set(kubeconfigFiles(env).map((file) => resolve(cwd, file)))],
    currentContext: '',
    contexts: new Map(),
    clusters: new Map(),
    users: new Map(),
  };
  for (const file of merged.files) {
    try {
      merge(merged, readContent(file), dirname(file));
    } catch (error) {
      merged.problem ??= `The kubeconfig ${file} cannot be read: ${messageOf(error)}.`;
    }
  }
  return merged;
}

/** A run reads its kubeconfig again before each change, and nearly always finds the same text. */
const lastRead = new Map<string, { text: string; content: unknown }>();

function readContent(file: string): unknown {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats?.isDirectory()) throw new Error('it is a folder');
  // Reading a pipe would block the editor.
  if (!stats?.isFile()) return undefined;
  // This follows a byte order mark, as kubectl does. PowerShell's `>` writes UTF-16 with one.
  const text = legacyHookDecode(readFileSync(file));
  const last = lastRead.get(file);
  if (last?.text === text) return last.content;
  const document = parseDocument(text, { uniqueKeys: false, merge: true });
  const [fault] = document.errors;
  // The parser's own message quotes the line, which may hold a credential.
  if (fault) throw new Error(`line ${fault.linePos?.[0].line ?? 1} is not valid YAML`);
  const content: unknown = document.toJS();
  lastRead.set(file, { text, content });
  return content;
}

function merge(merged: Kubeconfig, content: unknown, folder: string): void {
  merged.currentContext ||= nameAt(content, 'current-context');
  for (const kind of ['context', 'cluster', 'user'] as const) {
    const entries = merged[`${kind}s`];
    for (const item of listAt(content, `${kind}s`)) {
      const name = nameAt(item, 'name');
      if (!entries.has(name)) entries.set(name, { fields: mapAt(item, kind), folder });
    }
  }
}

/** A name such as `2024` is a number to YAML and text to kubectl. */
export function nameAt(value: unknown, key: string): string {
  const found = mapAt(value)[key];
  return typeof found === 'number' ? String(found) : textAt(value, key);
}
