import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateWebhookSources1798900500000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE definitions.webhook_sources (
        id uuid PRIMARY KEY,
        workspace_id uuid NOT NULL,
        name_key text COLLATE "C" NOT NULL,
        record json NOT NULL,
        created_at timestamptz NOT NULL
      );
      CREATE INDEX ON definitions.webhook_sources (workspace_id, created_at, id);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE definitions.webhook_sources');
  }
}
