// The file that a feature is asked about, with its text, its role and its syntax.
import { syntaxOf, type Syntax } from '../../syntax';
import type { FileRole, Snapshot } from '../../workspace';

/** One of helmfile's files, as a feature is asked about it. */
export interface Document {
  readonly snapshot: Snapshot;
  readonly file: string;
  readonly text: string;
  readonly role: FileRole;
  readonly syntax: Syntax;
}

/** The loader looks into these files, but they are Helm's and Kustomize's, and get no features. */
const chartFile = /\/(Chart|kustomization)\.yaml$/;

/**
 * The document of a file. It is undefined for a file that is none of helmfile's, since no feature
 * answers for those.
 */
export function documentOf(snapshot: Snapshot, file: string): Document | undefined {
  const role = snapshot.roleOf(file);
  const text = role && snapshot.text(file);
  if (role === undefined || text === undefined || chartFile.test(file)) return undefined;
  return { snapshot, file, text, role, syntax: syntaxOf(file, text) };
}

export function syntaxIn(snapshot: Snapshot, file: string): Syntax {
  return syntaxOf(file, snapshot.text(file) ?? '');
}

/**
 * Whether another extension gives this file its outline and folding, in which case the editor would
 * show both.
 */
export function isServedByOther({ snapshot, file }: Document): boolean {
  return snapshot.client.otherYamlChecker === true && /\.ya?ml$/.test(file);
}
