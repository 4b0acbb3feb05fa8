import type { MigrationInterface, QueryRunner } from 'typeorm';

/** A key that is used again after it has expired stands for another action. Earlier rows have none. */
export class KeepActionKeys1799001000100 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE gateway.idempotency_keys ADD action_key uuid');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE gateway.idempotency_keys DROP action_key');
  }
}
