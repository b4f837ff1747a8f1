import type { Sited } from './context';

/** Whether a file is missing because its path is a template in a state file that is not rendered. */
export function isUnrenderedPath({ fault, visit, release }: Sited<'missing-file'>): boolean {
  if (release || !/\{\{[^{}]*\}\}/.test(fault.reference.path.value)) return false;
  const parts = visit?.state.parts.filter(({ span }) => span.file === fault.origin.file) ?? [];
  return parts.length > 0 && parts.every(({ rendered }) => !rendered);
}
