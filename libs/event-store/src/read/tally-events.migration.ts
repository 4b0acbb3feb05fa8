import type { MigrationInterface, QueryRunner } from 'typeorm';

export class TallyEvents1799002000000 implements MigrationInterface {
  // The triggers cost an append nothing. `events_by_subject` leaves out a run's events about itself,
  // which its stream leads to.
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE log.tallies (
        workspace_id uuid NOT NULL,
        block bigint NOT NULL,
        first bigint NOT NULL,
        last bigint NOT NULL,
        earliest timestamptz NOT NULL,
        latest timestamptz NOT NULL,
        events integer NOT NULL,
        outside boolean NOT NULL,
        type text COLLATE "C" NOT NULL,
        owner_id text,
        actor jsonb NOT NULL
      );
      CREATE INDEX tallies_by_workspace ON log.tallies (workspace_id);
      CREATE INDEX tallies_by_block ON log.tallies (block);

      CREATE TABLE log.tallied (blocks bigint NOT NULL);
      INSERT INTO log.tallied VALUES (0);

      CREATE TABLE log.stale_blocks (block bigint NOT NULL);
      CREATE FUNCTION log.note_stale_blocks() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        INSERT INTO log.stale_blocks SELECT DISTINCT position / 4096 FROM changed;
        RETURN NULL;
      END $$;
      CREATE TRIGGER deleted AFTER DELETE ON log.events REFERENCING OLD TABLE AS changed
        EXECUTE FUNCTION log.note_stale_blocks();
      CREATE TRIGGER updated AFTER UPDATE ON log.events REFERENCING OLD TABLE AS changed
        EXECUTE FUNCTION log.note_stale_blocks();

      DROP INDEX log.events_by_subject;
      CREATE INDEX events_by_subject ON log.events (subject_id, workspace_id, time, position)
        WHERE data IS NOT NULL AND stream <> 'run:' || subject_id AND subject_id IS NOT NULL;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP FUNCTION log.note_stale_blocks CASCADE;
      DROP TABLE log.tallies, log.tallied, log.stale_blocks;
      DROP INDEX log.events_by_subject;
      CREATE INDEX events_by_subject ON log.events (subject_id, workspace_id)
        WHERE data IS NOT NULL AND subject_id IS NOT NULL;
    `);
  }
}
