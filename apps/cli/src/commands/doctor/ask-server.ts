import { type PlaybusClient, PlaybusError } from '@playbus/client';
import { type Finding, found, parseJson } from '@playbus/contracts';

const READY_PATIENCE_MS = 5000;

/** The services that the gateway waits for; nothing if it does not answer. It takes no key. */
async function askReadiness(url: string): Promise<string[] | undefined> {
  try {
    const signal = AbortSignal.timeout(READY_PATIENCE_MS);
    const answer = await fetch(`${url}/readyz`, { signal, redirect: 'manual' });
    const body = parseJson(await answer.text()) as { status?: string; waitingFor?: string[] };
    return body.status === 'ready' ? [] : body.waitingFor;
  } catch {
    return undefined;
  }
}

function judgeReadiness(url: string, waitingFor: string[] | undefined): Finding {
  if (!waitingFor) {
    const remedy = 'Start the gateway, or correct PLAYBUS_URL.';
    return found.fault('gateway', `No Playbus answers at ${url}.`, remedy);
  }
  if (waitingFor.length === 0) return found.ok('gateway', `Playbus is ready at ${url}.`);
  return found.fault(
    'gateway',
    `Playbus at ${url} is not ready: it waits for ${waitingFor.join(', ')}.`,
    waitingFor.includes('gateway')
      ? 'It cannot reach PostgreSQL or NATS. Read their logs; "playbus up" keeps those in its data folder.'
      : 'Start what is missing with "playbus serve <service>", or read its log.',
  );
}

/** What a running Playbus says of itself. `examined` is false if it could not look. */
export async function askServer(
  client: PlaybusClient,
): Promise<{ findings: Finding[]; examined: boolean }> {
  const { url } = client.connection;
  const waitingFor = await askReadiness(url);
  const readiness = judgeReadiness(url, waitingFor);
  // Without governance, no key can be checked.
  if (!waitingFor || waitingFor.includes('governance'))
    return { findings: [readiness], examined: false };
  try {
    const { findings } = await client.request<{ findings: Finding[] }>('GET', '/diagnosis');
    return { findings: [readiness, ...findings], examined: true };
  } catch (error) {
    if (!(error instanceof PlaybusError)) throw error;
    const remedy = /key|operator|scope/.test(error.code)
      ? "Set PLAYBUS_API_KEY to the operator's key."
      : "Read the gateway's log.";
    const refusal = found.fault('diagnosis', `Playbus gave no diagnosis. ${error.message}`, remedy);
    return { findings: [readiness, refusal], examined: false };
  }
}
