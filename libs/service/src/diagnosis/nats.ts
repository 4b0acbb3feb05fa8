import { found, type Finding } from '@playbus/contracts';
import type { NatsConnection } from 'nats';
import { reasonOf } from './reason';

export interface NatsFacts {
  version: string;
  /** In bytes, or else why JetStream cannot be used. A `limit` below 1 is none. */
  jetStream: { stored: number; limit: number } | string;
}

export async function readNats(connection: NatsConnection): Promise<NatsFacts> {
  const version = connection.info?.version ?? '';
  try {
    const manager = await connection.jetstreamManager({ checkAPI: false });
    const { storage, limits } = await manager.getAccountInfo();
    return { version, jetStream: { stored: storage, limit: limits.max_storage } };
  } catch (error) {
    return { version, jetStream: reasonOf(error) };
  }
}

function judgeJetStream({ jetStream }: NatsFacts): Finding {
  const check = 'nats.jetstream';
  if (typeof jetStream === 'string') {
    return found.fault(
      check,
      `JetStream does not answer (${jetStream}).`,
      "Start nats-server with --jetstream, and allow it for Playbus's account. In a cluster, most nodes must be up.",
    );
  }
  const { stored, limit } = jetStream;
  if (limit < 1 || stored < 0.9 * limit) return found.ok(check, 'JetStream answers.');
  const message = `JetStream has used ${Math.round((100 * stored) / limit)}% of its storage.`;
  return found.warning(check, message, "Raise max_file in the account's JetStream limits.");
}

export function judgeNats(facts: NatsFacts): Finding[] {
  const { version } = facts;
  const isOld = version.localeCompare('2.9', 'en', { numeric: true }) < 0;
  return [
    isOld
      ? found.fault('nats', `nats-server ${version} is too old.`, 'Upgrade it to 2.9 or newer.')
      : found.ok('nats', `nats-server ${version} answers.`),
    judgeJetStream(facts),
  ];
}
