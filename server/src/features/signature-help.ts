import { typingAt } from '../syntax';
import { templateFunctions } from '../template';
import type { Document } from './document';
import { isRendered } from './uses';

export interface Signature {
  readonly label: string;
  readonly description: string;
  readonly parameters: readonly string[];
  readonly activeParameter: number;
}

/** The innermost function whose arguments are being typed. */
export function signatureAt(document: Document, offset: number): Signature | undefined {
  const typing = typingAt(document.text, document.syntax.actions, offset);
  if (!typing || (document.role !== 'state' && !isRendered(document))) return undefined;
  for (const [name = '', ...finished] of typing.commands.toReversed()) {
    const found = templateFunctions().get(name);
    if (!found || found.source === 'Helm') continue;
    const { signature, description, parameters } = found;
    const activeParameter = Math.max(0, Math.min(finished.length, parameters.length - 1));
    return { label: signature, description, parameters, activeParameter };
  }
  return undefined;
}
