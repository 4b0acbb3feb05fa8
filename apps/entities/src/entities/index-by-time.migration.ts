import type { MigrationInterface, QueryRunner } from 'typeorm';

export class IndexEntitiesByTime1799002000200 implements MigrationInterface {
  // For a list that names no kind, which would otherwise sort the whole workspace.
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(
      'CREATE INDEX entities_by_time ON entities.entities (workspace_id, created_at, id)',
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP INDEX entities.entities_by_time');
  }
}
