import { Transform, type TransformCallback } from 'node:stream';
import { Refusal } from '@playbus/contracts';
import { Refused } from './errors';

/** So much of each body is read at once, and not counted. */
export const FREE_BYTES = 64 * 1024;
/** How long a full room waits for one sender. */
export const LAG_SECONDS = 5;
/** How long a body may wait in a full room to be read, and then to be answered. */
export const WAIT_SECONDS = 30;

interface Stay {
  bytes: number;
  isWhole: boolean;
  /** Lets its next chunk in, while that waits. */
  proceed?: () => void;
  /** Seconds in a row that the room has been full, and of those the last with no chunk waiting. */
  waited: number;
  lagged: number;
}

function crowdedOut(): Refused {
  const message =
    'Too many large requests are arriving at once. Nothing of this one was taken; send it again later.';
  return new Refused(new Refusal('transient', 'too_many_uploads', message));
}

/**
 * Bounds the bytes of the bodies in memory, by reading no further while they fill `size`. It counts
 * what has come and not what was announced, so a silent sender takes no room.
 */
export class BodyRoom {
  /** Oldest first. */
  private readonly stays = new Map<Transform, Stay>();
  private readonly arriving = new Set<Stay>();
  private bytes = 0;
  private wholeBytes = 0;

  constructor(private readonly size: number) {}

  /** A stream to pass one body through. Its bytes take room until the stream is destroyed. */
  enter(): Transform {
    const stay: Stay = { bytes: 0, isWhole: false, waited: 0, lagged: 0 };
    let received = 0;
    const body = new Transform({
      autoDestroy: false,
      transform: (chunk: Buffer, _encoding, done: TransformCallback): void => {
        if ((received += chunk.length) <= FREE_BYTES) return done(null, chunk);
        stay.proceed = (): void => {
          stay.bytes += chunk.length;
          this.bytes += chunk.length;
          done(null, chunk);
        };
        this.stays.set(body, stay);
        this.arriving.add(stay);
        this.letIn(stay);
      },
      flush: (done): void => {
        [stay.isWhole, stay.waited] = [true, 0];
        this.wholeBytes += stay.bytes;
        this.stopArriving(stay);
        done();
      },
      destroy: (error, done): void => {
        this.bytes -= stay.bytes;
        if (stay.isWhole) this.wholeBytes -= stay.bytes;
        this.stays.delete(body);
        this.stopArriving(stay);
        done(error);
      },
    });
    return body;
  }

  /** To be called each second. Slow senders and slow answers would otherwise keep all others out. */
  tick(): void {
    const isFull = this.bytes >= this.size;
    for (const stay of this.stays.values()) {
      stay.waited = isFull ? stay.waited + 1 : 0;
      stay.lagged = isFull && !stay.isWhole && !stay.proceed ? stay.lagged + 1 : 0;
    }
    for (const [body, { waited, lagged }] of this.stays)
      if (waited >= WAIT_SECONDS || lagged >= LAG_SECONDS) body.destroy(crowdedOut());
  }

  private stopArriving(stay: Stay): void {
    this.arriving.delete(stay);
    for (const other of this.arriving) this.letIn(other);
  }

  /** The oldest waits only for whole bodies, or parts of many could fill the room for good. */
  private letIn(stay: Stay): void {
    const { proceed } = stay;
    const [oldest] = this.arriving;
    if (!proceed || (stay === oldest ? this.wholeBytes : this.bytes) >= this.size) return;
    stay.proceed = undefined;
    proceed();
  }
}
