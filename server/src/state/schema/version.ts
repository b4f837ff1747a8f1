/** Whether the user's helmfile predates `other`. An unknown version counts as the newest. */
export function isOlderThan(version: string | undefined, other: string): boolean {
  const own = version === undefined ? undefined : numbersOf(version);
  // A build from source calls itself 0.0.0-dev, whatever it was built from.
  if (!own?.some((part) => part > 0)) return false;
  const differences = numbersOf(other)?.map((part, index) => (own[index] ?? 0) - part);
  return (differences?.find((difference) => difference !== 0) ?? 0) < 0;
}

function numbersOf(version: string): number[] | undefined {
  return /\d+(\.\d+){0,2}/.exec(version)?.[0].split('.').map(Number);
}
