import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateLog1798880000000 implements MigrationInterface {
  // `data` and `detail` are json, not jsonb, which reorders keys and costs more to write.
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE SEQUENCE log.positions;
      CREATE TABLE log.events (
        position bigint PRIMARY KEY,
        time timestamptz NOT NULL,
        workspace_id uuid NOT NULL,
        version integer NOT NULL,
        trigger_set integer NOT NULL,
        schema_version smallint NOT NULL,
        stream text COLLATE "C" NOT NULL,
        type text COLLATE "C" NOT NULL,
        subject_id text COLLATE "C",
        action_key uuid,
        actor json NOT NULL,
        cause json,
        data json,
        detail json
      );
      CREATE UNIQUE INDEX events_by_stream ON log.events (stream, workspace_id, version);
      CREATE UNIQUE INDEX events_by_action ON log.events (action_key, workspace_id)
        WHERE action_key IS NOT NULL;
      CREATE INDEX events_by_time ON log.events (workspace_id, time, position)
        WHERE data IS NOT NULL;
      CREATE INDEX events_by_subject ON log.events (subject_id, workspace_id)
        WHERE data IS NOT NULL AND subject_id IS NOT NULL;

      CREATE TABLE log.outbox (
        id uuid NOT NULL,
        consumer text NOT NULL,
        positions bigint[] NOT NULL,
        failures integer NOT NULL DEFAULT 0,
        due_at timestamptz NOT NULL,
        PRIMARY KEY (id, consumer)
      );

      CREATE TABLE log.dead_letters (
        id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
        workspace_id uuid NOT NULL,
        consumer text NOT NULL,
        position bigint NOT NULL,
        error text NOT NULL,
        time timestamptz(3) NOT NULL DEFAULT now(),
        UNIQUE (position, consumer)
      );

      CREATE UNLOGGED TABLE log.payloads (
        id uuid PRIMARY KEY,
        body text NOT NULL,
        time timestamptz NOT NULL DEFAULT now()
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE log.events, log.outbox, log.dead_letters, log.payloads;
      DROP SEQUENCE log.positions;
    `);
  }
}
