import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateSimulations1799000000810 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE execution.simulations (
        id uuid PRIMARY KEY,
        workspace_id uuid NOT NULL,
        created_by uuid NOT NULL,
        created_at timestamptz NOT NULL,
        finished_at timestamptz,
        lease_until timestamptz,
        attempt integer NOT NULL,
        progress float8 NOT NULL,
        events bigint NOT NULL,
        status text NOT NULL,
        error text,
        subject json NOT NULL,
        plan json NOT NULL,
        report json NOT NULL
      );
      CREATE INDEX simulations_by_time ON execution.simulations (workspace_id, created_at, id);
      CREATE INDEX simulations_running ON execution.simulations (created_at) WHERE status = 'running';

      CREATE TABLE execution.simulation_entries (
        simulation_id uuid NOT NULL,
        place integer NOT NULL,
        bytes integer NOT NULL,
        list text COLLATE "C" NOT NULL,
        body text NOT NULL,
        PRIMARY KEY (simulation_id, list, place)
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE execution.simulations, execution.simulation_entries');
  }
}
