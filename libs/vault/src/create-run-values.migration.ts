import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateRunValues1798891000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE vault.run_values (
        workspace_id uuid NOT NULL,
        run_id uuid NOT NULL,
        slot text COLLATE "C" NOT NULL,
        sealed text NOT NULL,
        PRIMARY KEY (workspace_id, run_id, slot)
      )
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE vault.run_values');
  }
}
