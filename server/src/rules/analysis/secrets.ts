// What the rules for secrets files and for references to them both say of a file that sops encrypted.
import type { ClearValue } from '../../state';
import type { RelatedLocation } from '../core/diagnostic';
import { quote, quoteAll } from '../core/wording';

export interface Problem {
  readonly message: string;
  readonly related?: readonly RelatedLocation[];
  /** Whether helmfile fails on it for certain, where it reads the file. */
  readonly fails: boolean;
}

const mostKeys = 3;

/** Names the keys whose values were added without sops. `holder` starts the sentence. */
export function clearValuesProblem(
  clear: readonly ClearValue[],
  holder: string,
): Problem | undefined {
  if (clear.length === 0) return undefined;
  const places = new Map(clear.map(({ path, node }) => [path.join('.'), node.origin]));
  return {
    message: `${holder} has ${quoteAll(places.keys(), 'and', mostKeys)} in clear, so sops refuses to decrypt it. Take that out, and add it with \`sops edit\` or \`sops set\`.`,
    related: [...places]
      .slice(0, mostKeys)
      .map(([key, span]) => ({ span, message: `${quote(key)} is not encrypted.` })),
    fails: true,
  };
}
