import type { MigrationInterface, QueryRunner } from 'typeorm';

export class KeepRebuilds1799000000900 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('CREATE TABLE log.rebuilds (service text PRIMARY KEY, state json NOT NULL)');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE log.rebuilds');
  }
}
