import { INLETS_PREFIX, NATS_ACCOUNT } from '@playbus/contracts';

const USER = 'probe';
const SUBJECT = `${INLETS_PREFIX}probe`;
const TIMEOUT_MS = 500;

/** An account that reaches Playbus's the way a publisher does, on a subject that is no inlet's. */
export function probeAccount(password: string): string {
  return `PROBE: {
    users: [{ user: "${USER}", password: "${password}" }]
    imports: [{ service: { account: "${NATS_ACCOUNT}", subject: "${SUBJECT}" } }]
  }`;
}

/**
 * Whether an answer gets from Playbus's account back to another. Under load, about one reload in
 * forty leaves nats-server 2.9.10 dropping them all, acknowledgements too, until the next reload.
 */
export async function answersCross(url: string): Promise<boolean> {
  // Loaded here, since most commands never talk to NATS.
  const { connect } = await import('nats');
  const { host: servers, username, password: pass } = new URL(url);
  const inside = await connect({ servers, user: username, pass, reconnect: false });
  try {
    inside.subscribe(SUBJECT, { callback: (_error, message) => void message?.respond() });
    await inside.flush();
    const outside = await connect({ servers, user: USER, pass, reconnect: false });
    return await outside
      .request(SUBJECT, '', { timeout: TIMEOUT_MS })
      .then(
        () => true,
        () => false,
      )
      .finally(() => outside.close());
  } finally {
    await inside.close();
  }
}
