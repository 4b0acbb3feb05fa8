import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateWebhookDeliveries1798900500000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE gateway.accepted_deliveries (
        id uuid PRIMARY KEY,
        source_id uuid NOT NULL,
        event text,
        delivery_id text NOT NULL,
        event_id text NOT NULL,
        created_at timestamptz(3) NOT NULL
      );
      CREATE INDEX ON gateway.accepted_deliveries (source_id, created_at, id);

      CREATE TABLE gateway.unlogged_deliveries (
        id uuid PRIMARY KEY,
        source_id uuid NOT NULL,
        outcome text NOT NULL,
        code text,
        reason text,
        event text,
        delivery_id text,
        event_id text,
        created_at timestamptz(3) NOT NULL
      );
      CREATE INDEX ON gateway.unlogged_deliveries (source_id, created_at, id);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE gateway.accepted_deliveries, gateway.unlogged_deliveries');
  }
}
