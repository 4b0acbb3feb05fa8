import type { MigrationInterface, QueryRunner } from 'typeorm';

export class KeepRefusedMessages1798890000000 implements MigrationInterface {
  // A dead letter is an event of the log, or else a message that never got there.
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE log.dead_letters ALTER position DROP NOT NULL, ADD refused json;
      CREATE INDEX dead_letters_by_time ON log.dead_letters (workspace_id, time, id);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP INDEX log.dead_letters_by_time;
      DELETE FROM log.dead_letters WHERE position IS NULL;
      ALTER TABLE log.dead_letters ALTER position SET NOT NULL, DROP refused;
    `);
  }
}
