// The custom messages about what a change of the files affects.

/** Client to server: each method's parameters and result. */
export type ChangeRequests = Record<never, never>;
