import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreatePublishers1798890000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE gateway.publishers (
        id uuid PRIMARY KEY,
        workspace_id uuid NOT NULL,
        name text,
        password_hash text NOT NULL,
        created_at timestamptz NOT NULL,
        revoked_at timestamptz
      );
      CREATE INDEX publishers_by_time ON gateway.publishers (workspace_id, created_at, id);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE gateway.publishers');
  }
}
