import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateSecrets1798890000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE definitions.secrets (
        id uuid PRIMARY KEY,
        workspace_id uuid NOT NULL,
        name text COLLATE "C" NOT NULL,
        hosts json NOT NULL,
        value_id uuid NOT NULL,
        created_at timestamptz NOT NULL,
        updated_at timestamptz NOT NULL,
        UNIQUE (workspace_id, name)
      );
      CREATE TABLE definitions.secret_values (
        secret_id uuid NOT NULL,
        id uuid NOT NULL,
        version integer NOT NULL,
        sealed text NOT NULL,
        PRIMARY KEY (secret_id, id)
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE definitions.secrets, definitions.secret_values');
  }
}
