import type { MigrationInterface, QueryRunner } from 'typeorm';

const RECORD = `
  workspace_id uuid NOT NULL,
  created_at timestamptz NOT NULL,
  updated_at timestamptz NOT NULL,
  version integer NOT NULL,
  bytes integer NOT NULL,
  id text COLLATE "C" NOT NULL,
  PRIMARY KEY (id, workspace_id)`;

/** Keeps a relation or a role from outlasting an entity that is deleted at the same moment. */
function refersToEntity(column: string): string {
  return `FOREIGN KEY (${column}, workspace_id) REFERENCES entities.entities (id, workspace_id)`;
}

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
        title text COLLATE "C" NOT NULL,
        description text,
        user_id text,
        changed_at jsonb NOT NULL,
        properties jsonb NOT NULL
      ) WITH (autovacuum_analyze_scale_factor = 0.02);
      CREATE INDEX entities_by_kind ON entities.entities (workspace_id, kind, created_at, id);
      CREATE INDEX entities_by_title ON entities.entities (title);
      CREATE INDEX entities_by_property ON entities.entities USING gin (properties jsonb_path_ops);
      ${past('entities')};
      CREATE INDEX past_entities_by_kind ON entities.past_entities (workspace_id, kind, ended_at);

      CREATE TABLE entities.magnitudes (
        axis uuid NOT NULL,
        workspace_id uuid NOT NULL,
        magnitude float8 NOT NULL,
        entity_id text COLLATE "C" NOT NULL,
        PRIMARY KEY (axis, magnitude, entity_id)
      );

      CREATE TABLE entities.listings (
        key uuid NOT NULL,
        workspace_id uuid NOT NULL,
        entity_id text COLLATE "C" NOT NULL,
        PRIMARY KEY (key, entity_id)
      );

      CREATE TABLE entities.relations (
        ${RECORD},
        source_entity_id text COLLATE "C" NOT NULL,
        target_entity_id text COLLATE "C" NOT NULL,
        type text NOT NULL,
        metadata jsonb NOT NULL,
        ${refersToEntity('source_entity_id')},
        ${refersToEntity('target_entity_id')}
      );
      CREATE INDEX relations_by_source
        ON entities.relations (source_entity_id, workspace_id, target_entity_id);
      CREATE INDEX relations_by_target ON entities.relations (target_entity_id, workspace_id);
      ${past('relations')};
      CREATE INDEX past_relations_by_source ON entities.past_relations (source_entity_id);
      CREATE INDEX past_relations_by_target ON entities.past_relations (target_entity_id);

      CREATE TABLE entities.facets (
        ${RECORD},
        entity_id text COLLATE "C" NOT NULL,
        context_entity_id text COLLATE "C",
        kind text COLLATE "C" NOT NULL,
        slug text NOT NULL,
        status text NOT NULL,
        properties jsonb NOT NULL,
        ${refersToEntity('entity_id')},
        ${refersToEntity('context_entity_id')}
      );
      CREATE INDEX facets_by_entity ON entities.facets (entity_id, workspace_id);
      CREATE INDEX facets_by_context ON entities.facets (context_entity_id, workspace_id)
        WHERE context_entity_id IS NOT NULL;
      ${past('facets')};
      CREATE INDEX past_facets_by_entity ON entities.past_facets (entity_id);
      CREATE INDEX past_facets_by_context ON entities.past_facets (context_entity_id)
        WHERE context_entity_id IS NOT NULL;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE entities.facets, entities.relations, entities.magnitudes, entities.entities,
        entities.listings, entities.past_facets, entities.past_relations, entities.past_entities
    `);
  }
}
