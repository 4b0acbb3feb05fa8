import type { MigrationInterface, QueryRunner } from 'typeorm';

export class IndexEntitiesByTime1799002000200 implements MigrationInterface {
  // For a list that names no kind, which would otherwise sort the whole workspace. Every entity is
  // in it. The condition keeps a lookup by key from walking it, as one planned on an empty table would.
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(
      'CREATE INDEX entities_by_time ON entities.entities (workspace_id, created_at, id) WHERE version > 0',
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP INDEX entities.entities_by_time');
  }
}
