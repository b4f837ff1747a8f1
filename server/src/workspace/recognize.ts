// Tells state files from other YAML by their text. It cannot parse: they may be templates, or broken.
import { nameOf } from '../text/paths';

const ownKeys = /^(?:releases|helmfiles|helmDefaults|bases|repositories|environments|templates):/m;
/**
 * Top-level keys that give away a workflow, a pipeline, a Kubernetes object, a chart or a
 * kustomization.
 */
const foreignKeys = /^(?:jobs|"?on"?|stages|steps|runs|tasks|services|apiVersion|kind|resources):/m;
const listedRelease = /^releases:[^]*?^ *-\s/m;
const releaseKeys = /^[ \t-]*(?:chart|inherit|<<):|[{,] *chart:/m;

/**
 * The lenient test, for a file that its name or a setting proposes. A misspelt key must not rule
 * such a file out.
 */
export function mayBeState(text: string): boolean {
  return /^(?:releases|helmfiles|helmDefaults):/m.test(text) || !foreignKeys.test(text);
}

/** The strict test, for an open file whose name does not say that it is a state file. */
export function looksLikeState(file: string, text: string): boolean {
  if (!/\.(?:ya?ml|gotmpl)$/.test(file) || foreignKeys.test(text)) return false;
  if (/^(?:helmfiles|helmDefaults):/m.test(text)) return true;
  if (/helmfile/i.test(nameOf(file))) return ownKeys.test(text);
  const releases = text.search(/^releases:/m);
  if (releases < 0) return false;
  const rest = text.slice(releases, releases + 20_000);
  return (listedRelease.test(rest) || rest.startsWith('releases: [')) && releaseKeys.test(rest);
}

/** The words outside comments that look like the paths and globs of other state files. */
export function mentionedPaths(text: string): string[] {
  return text
    .replace(/(?:^|\s)#.*/g, '')
    .split(/[\s"',]+/)
    .filter((word) => word.length < 1000 && /\.(?:ya?ml|gotmpl|d)\/?$/.test(word));
}
