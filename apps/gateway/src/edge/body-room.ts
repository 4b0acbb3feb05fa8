import { Transform, type TransformCallback } from 'node:stream';
import { Refusal } from '@playbus/contracts';
import { Refused } from './errors';

/** So much of each body is read at once, and not counted. */
export const FREE_BYTES = 64 * 1024;
/** After this, a body loses its place in a full room. One that is still arriving is refused. */
export const PATIENCE_MS = 30_000;

interface Arrival {
  /** Lets its next chunk in, while that waits. */
  proceed?: () => void;
}

function crowdedOut(): Refused {
  const message = `Too many large requests are arriving at once, and this one was not read within ${PATIENCE_MS / 1000} s. Nothing was taken; send it again later.`;
  return new Refused(new Refusal('transient', 'too_many_uploads', message));
}

/**
 * Bounds the bytes of the bodies in memory, by reading no further while they fill `size`. It counts
 * what has come and not what was announced, so a silent sender takes no room.
 */
export class BodyRoom {
  private readonly enteredAt = new Map<Transform, number>();
  /** Oldest first. */
  private readonly arriving = new Set<Arrival>();
  private bytes = 0;
  private wholeBytes = 0;

  constructor(private readonly size: number) {}

  /** A stream to pass one body through. Its bytes take room until the stream is destroyed. */
  enter(): Transform {
    const arrival: Arrival = {};
    let [received, counted, whole] = [0, 0, 0];
    const body = new Transform({
      autoDestroy: false,
      transform: (chunk: Buffer, _encoding, done: TransformCallback): void => {
        if ((received += chunk.length) <= FREE_BYTES) return done(null, chunk);
        arrival.proceed = (): void => {
          counted += chunk.length;
          this.bytes += chunk.length;
          done(null, chunk);
        };
        this.arriving.add(arrival);
        this.letIn(arrival);
      },
      flush: (done): void => {
        whole = counted;
        this.wholeBytes += whole;
        this.stopArriving(arrival);
        done();
      },
      destroy: (error, done): void => {
        this.bytes -= counted;
        this.wholeBytes -= whole;
        this.enteredAt.delete(body);
        this.stopArriving(arrival);
        done(error);
      },
    });
    this.enteredAt.set(body, Date.now());
    return body;
  }

  /** Senders that stall, and answers that take long, would otherwise keep all others out. */
  evictOverdue(now: number): void {
    if (this.bytes < this.size) return;
    for (const [body, at] of this.enteredAt)
      if (now - at >= PATIENCE_MS) body.destroy(crowdedOut());
  }

  private stopArriving(arrival: Arrival): void {
    this.arriving.delete(arrival);
    for (const other of this.arriving) this.letIn(other);
  }

  /** The oldest waits only for whole bodies, or parts of many could fill the room for good. */
  private letIn(arrival: Arrival): void {
    const { proceed } = arrival;
    const [oldest] = this.arriving;
    if (!proceed || (arrival === oldest ? this.wholeBytes : this.bytes) >= this.size) return;
    arrival.proceed = undefined;
    proceed();
  }
}
