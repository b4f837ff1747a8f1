import type { ProgramResult } from './read-only';

/** Helm's own error where there is one, and else the end of what helmfile said. */
export function failureReason({ stderr, exitCode }: ProgramResult): string {
  const helm = /^STDERR:\n([^]*?)\n+(?:\s*Use --debug flag|COMBINED OUTPUT:)/m.exec(stderr)?.[1];
  const said =
    helm?.slice(Math.max(0, helm.indexOf('Error: '))) ??
    stderr.slice(Math.max(0, stderr.search(/^(in \S+:|err:)/m)));
  return (
    said
      .trim()
      .replace(/^Error: /, '')
      .slice(0, 2000) || `helmfile ended with code ${exitCode}.`
  );
}
