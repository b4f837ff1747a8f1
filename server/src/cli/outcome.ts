export const exitCodes = {
  success: 0,
  failure: 1,
  usage: 2,
  /** helmfile's code for no matching release, and for a usage error. `list` follows it in both. */
  noMatch: 3,
  internal: 70,
} as const;

/** The command line asks for something that cannot be done. */
export class UsageError extends Error {}
