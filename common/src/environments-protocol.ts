// The custom messages about how environments differ.

/** Client to server: each method's parameters and result. */
export type EnvironmentRequests = Record<never, never>;
