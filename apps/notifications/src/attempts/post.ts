import { Refusal, storableText } from '@playbus/contracts';
import { CallFailed, exchange, retryAfterMs } from '@playbus/outbound';
import type { Dispatcher } from 'undici';

export interface Posted {
  status: number;
  text: string;
  retryAfterMs?: number;
}

interface Post {
  url: string;
  headers: Record<string, string>;
  body: string;
  timeoutMs: number;
}

const MAX_ANSWER_BYTES = 10 * 1024 * 1024;

/**
 * One POST, with whatever status it gets; a refusal means that no answer came. It follows no
 * redirect, since one that ends in a GET would pass for a delivery.
 */
export async function post(
  agent: Dispatcher,
  { url, headers, body, timeoutMs }: Post,
): Promise<Posted | Refusal> {
  const target = new URL(url);
  try {
    const answer = await exchange(
      agent,
      target,
      { method: 'POST', headers: { 'user-agent': 'Playbus', ...headers }, body },
      { timeoutMs, maxBytes: MAX_ANSWER_BYTES },
    );
    return {
      status: answer.status,
      text: answer.body.toString(),
      retryAfterMs: retryAfterMs(String(answer.headers['retry-after'])),
    };
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    if (error instanceof CallFailed) return new Refusal('transient', error.code, message);
    const reason = `The call to ${target.host} failed: ${message || code}.`;
    return new Refusal('transient', 'network_error', reason);
  }
}

export function succeeded({ status }: Posted): boolean {
  return status >= 200 && status < 300;
}

/** Such as "answered 503: try later". */
export function describeAnswer({ status, text }: Posted): string {
  const excerpt = storableText(text.slice(0, 300)).trim();
  return `answered ${status}${excerpt ? `: ${excerpt}` : '.'}`;
}
