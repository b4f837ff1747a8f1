import { syntaxOf, type Syntax } from '../syntax';
import type { Role, Snapshot } from '../workspace';

/** One of helmfile's files, as a feature is asked about it. */
export interface Document {
  readonly snapshot: Snapshot;
  readonly file: string;
  readonly text: string;
  readonly role: Role;
  readonly syntax: Syntax;
}

/** The loader looks into these, but they are Helm's. */
const chartFile = /\/(Chart|kustomization)\.yaml$/;

/** Undefined for a file that is none of helmfile's: no feature answers for those. */
export function documentOf(snapshot: Snapshot, file: string): Document | undefined {
  const role = snapshot.roleOf(file);
  const text = role && snapshot.text(file);
  if (role === undefined || text === undefined || chartFile.test(file)) return undefined;
  return { snapshot, file, text, role, syntax: syntaxOf(file, text) };
}

export function syntaxIn(snapshot: Snapshot, file: string): Syntax {
  return syntaxOf(file, snapshot.text(file) ?? '');
}

/** Another extension gives this file its outline and folding, and the editor would show both. */
export function isServedByOther({ snapshot, file }: Document): boolean {
  return snapshot.client.otherYamlChecker === true && /\.ya?ml$/.test(file);
}
