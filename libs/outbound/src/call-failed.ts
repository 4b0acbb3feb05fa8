/** Why a call to the outside gave no usable answer. */
export class CallFailed extends Error {
  constructor(
    readonly code: string,
    message: string,
    /** Set when another attempt may succeed. */
    readonly retry?: { afterMs?: number },
  ) {
    super(message);
  }
}
