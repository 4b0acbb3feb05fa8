import type { MigrationInterface, QueryRunner } from 'typeorm';

/** Credentials stay out of the log, so none of these tables is a projection. */
export class CreateSignIns1799000900000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE governance.sign_in_links (
        hash text PRIMARY KEY,
        workspace_id uuid NOT NULL,
        user_id uuid NOT NULL,
        operator_mark text,
        used boolean NOT NULL DEFAULT false,
        expires_at timestamptz NOT NULL
      );

      CREATE TABLE governance.sign_ins (
        id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
        hash text NOT NULL UNIQUE,
        workspace_id uuid NOT NULL,
        user_id uuid NOT NULL,
        operator_mark text,
        method text NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now(),
        expires_at timestamptz NOT NULL
      );
      CREATE INDEX sign_ins_by_user ON governance.sign_ins (user_id);

      CREATE TABLE governance.passwords (
        user_id uuid PRIMARY KEY,
        hash text NOT NULL
      );

      CREATE TABLE governance.sign_in_attempts (
        counter text PRIMARY KEY,
        count integer NOT NULL,
        expires_at timestamptz NOT NULL
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE governance.sign_in_links, governance.sign_ins, governance.passwords,
        governance.sign_in_attempts
    `);
  }
}
