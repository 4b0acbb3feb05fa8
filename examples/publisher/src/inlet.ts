import type { OnApplicationShutdown } from '@nestjs/common';
import { connect, type NatsConnection } from 'nats';
import { setting } from './setting';

/** The workspace's inlet, through a plain NATS client. */
export class Inlet implements OnApplicationShutdown {
  private readonly prefix = setting('NATS_SUBJECT_PREFIX');

  constructor(private readonly connection: NatsConnection) {}

  static async open(): Promise<Inlet> {
    const connection = await connect({
      servers: setting('NATS_URL'),
      user: setting('NATS_USER'),
      pass: setting('NATS_PASSWORD'),
      maxReconnectAttempts: -1,
    });
    return new Inlet(connection);
  }

  /** Resolves once JetStream has queued the event. */
  async publish(type: string, id: string, data: object): Promise<void> {
    const jetstream = this.connection.jetstream();
    await jetstream.publish(this.prefix + type, JSON.stringify(data), { msgID: id });
  }

  onApplicationShutdown(): Promise<void> {
    return this.connection.close();
  }
}
