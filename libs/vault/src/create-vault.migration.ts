import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateVault1798880000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE vault.keys (
        id integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
        wrapped bytea NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now()
      )
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE vault.keys');
  }
}
