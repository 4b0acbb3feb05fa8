import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateDefinitions1798880000000 implements MigrationInterface {
  // The unique indexes make the loser of a race for a name conflict, and so decide again.
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE definitions.definitions (
        id uuid PRIMARY KEY,
        workspace_id uuid NOT NULL,
        kind text NOT NULL,
        name text NOT NULL,
        name_key text COLLATE "C" NOT NULL,
        slug_key text COLLATE "C",
        status text NOT NULL,
        held_from text,
        version integer NOT NULL,
        revision integer NOT NULL,
        owner_id text NOT NULL,
        agent_id text,
        scope text,
        opted_in json NOT NULL,
        created_by text NOT NULL,
        document json NOT NULL,
        source text,
        problems json NOT NULL,
        started_by json NOT NULL,
        event_triggers json NOT NULL,
        created_at timestamptz NOT NULL,
        updated_at timestamptz NOT NULL
      );
      CREATE UNIQUE INDEX definitions_by_name ON definitions.definitions
        (name_key, workspace_id, kind, (CASE WHEN status = 'archived' THEN id::text ELSE '' END));
      CREATE UNIQUE INDEX definitions_by_slug ON definitions.definitions
        (slug_key, workspace_id, kind, (CASE WHEN status = 'archived' THEN id::text ELSE '' END))
        WHERE slug_key IS NOT NULL;
      CREATE INDEX definitions_by_age ON definitions.definitions (workspace_id, kind, created_at, id);

      CREATE TABLE definitions.versions (
        definition_id uuid NOT NULL,
        version integer NOT NULL,
        workspace_id uuid NOT NULL,
        document json NOT NULL,
        source text,
        saved_by text NOT NULL,
        saved_at timestamptz NOT NULL,
        restored_from integer,
        PRIMARY KEY (definition_id, version)
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE definitions.definitions, definitions.versions');
  }
}
