import type { Fault } from '../state';
import type { Severity } from './diagnostic';

/** An error means that helmfile or Helm would fail. */
export function severityOf({ stops }: Fault): Severity {
  return stops === 'nothing' ? 'warning' : 'error';
}

/** Why something that is missing is only a warning in a file that nothing is seen to include. */
export const orphanNote = ' A file that includes this one may supply it.';
