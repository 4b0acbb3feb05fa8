/** Ends a simulation as failed, with a message for its user. */
export class Stop extends Error {}
