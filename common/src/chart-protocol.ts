// The custom messages about fetching charts and about their versions. `protocol.ts` has the others.

/** Client to server: each method's parameters and result. */
export type ChartRequests = Record<never, never>;
