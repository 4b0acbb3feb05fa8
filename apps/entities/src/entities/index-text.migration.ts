import type { MigrationInterface, QueryRunner } from 'typeorm';

export class IndexEntityText1799002000210 implements MigrationInterface {
  // Not pg_trgm, which some packages of PostgreSQL lack, and which knows only ASCII in the C locale.
  // A long text has the one key `long`, which bounds the cost of a write. Without statistics ANALYZE
  // does not call the function, and the planner always expects the index to find few.
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE FUNCTION entities.trigrams(title text, description text) RETURNS tsvector
      LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE COST 1000 AS $$
        DECLARE
          whole text := lower((title || coalesce(' ' || description, '')) COLLATE "C");
          letters text[];
          keys text[] := '{}';
        BEGIN
          IF length(whole) > 2000 THEN RETURN 'long'; END IF;
          letters := string_to_array(whole, NULL);
          FOR at IN 3..cardinality(letters) LOOP
            keys[at - 2] := letters[at - 2] || letters[at - 1] || letters[at];
          END LOOP;
          RETURN array_to_tsvector(keys);
        END $$;
      CREATE INDEX entities_by_text ON entities.entities USING gin (entities.trigrams(title, description));
      ALTER INDEX entities.entities_by_text ALTER COLUMN 1 SET STATISTICS 0;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP FUNCTION entities.trigrams CASCADE');
  }
}
