/** The bound of every wait, in milliseconds. */
export const defaultTimings = {
  /** For an answer to start, and between its pieces. */
  request: 20_000,
  /** For a credential plugin, which may wait for the user in a browser. */
  login: 120_000,
  /** Between pings on a connection with open streams. */
  pingInterval: 10_000,
  pingTimeout: 15_000,
  /** After which the server ends a watch, and it is resumed. */
  watch: 30 * 60_000,
  /** The same where there are no pings, so that a late end is the only sign of a dead server. */
  watchWithoutPings: 60_000,
  firstBackOff: 500,
  longestBackOff: 30_000,
  /** Before asking again for what was forbidden. */
  forbiddenBackOff: 5 * 60_000,
};

export type Timings = typeof defaultTimings;
