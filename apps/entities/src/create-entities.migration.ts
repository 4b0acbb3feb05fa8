import type { MigrationInterface, QueryRunner } from 'typeorm';

const RECORD = `
  workspace_id uuid NOT NULL,
  created_at timestamptz NOT NULL,
  updated_at timestamptz NOT NULL,
  version integer NOT NULL,
  bytes integer NOT NULL,
  id text COLLATE "C" NOT NULL,
  PRIMARY KEY (id, workspace_id)`;

function past(table: string): string {
  return `CREATE TABLE entities.past_${table} (
    LIKE entities.${table},
    ended_at timestamptz NOT NULL,
    PRIMARY KEY (id, workspace_id, version)
  )`;
}

export class CreateEntities1798880000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE entities.entities (
        ${RECORD},
        kind text COLLATE "C" NOT NULL,
        profile_slug text NOT NULL,
        title text NOT NULL,
        description text,
        user_id text,
        changed_at jsonb NOT NULL,
        properties jsonb NOT NULL
      );
      CREATE INDEX entities_by_kind ON entities.entities (workspace_id, kind, created_at, id);
      CREATE INDEX entities_by_property ON entities.entities USING gin (properties jsonb_path_ops);
      ${past('entities')};
      CREATE INDEX past_entities_by_kind ON entities.past_entities (workspace_id, kind, ended_at);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE entities.entities, entities.past_entities');
  }
}
