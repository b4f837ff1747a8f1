/** The version in what helmfile or Helm printed. A build from source says 0.0.0, which tells nothing. */
export function versionIn(output: string | undefined): string | undefined {
  const version = /\d+\.\d+\.\d+/.exec(output ?? '')?.[0];
  return version === '0.0.0' ? undefined : version;
}
