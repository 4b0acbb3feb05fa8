import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateGovernance1798880000000 implements MigrationInterface {
  // Every step with an effect adds to `actions`, so its primary key doubles as the order of its
  // list. The log is what keeps an action's id unique.
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE governance.workspaces (
        id uuid PRIMARY KEY,
        name text NOT NULL,
        created_at timestamptz NOT NULL
      );
      CREATE UNIQUE INDEX workspaces_by_name ON governance.workspaces (lower(name));

      CREATE TABLE governance.users (
        id uuid PRIMARY KEY,
        workspace_id uuid NOT NULL,
        handle text NOT NULL,
        email text,
        role text NOT NULL,
        timezone text NOT NULL,
        version integer NOT NULL,
        created_at timestamptz NOT NULL
      );
      CREATE UNIQUE INDEX users_by_handle ON governance.users (workspace_id, lower(handle));
      CREATE UNIQUE INDEX users_by_email ON governance.users (workspace_id, lower(email));

      CREATE TABLE governance.keys (
        id uuid PRIMARY KEY,
        workspace_id uuid NOT NULL,
        name text,
        kind text NOT NULL,
        user_id uuid NOT NULL,
        scopes json NOT NULL,
        created_at timestamptz NOT NULL,
        revoked_at timestamptz
      );
      CREATE INDEX keys_by_time ON governance.keys (workspace_id, created_at, id);

      CREATE TABLE governance.key_hashes (
        key_id uuid PRIMARY KEY,
        hash text NOT NULL UNIQUE
      );

      CREATE TABLE governance.actions (
        workspace_id uuid NOT NULL,
        created_at timestamptz NOT NULL,
        id uuid NOT NULL,
        run_id uuid,
        definition_id uuid,
        user_id uuid,
        owner_id uuid,
        personal boolean NOT NULL,
        verb text NOT NULL,
        recipient text,
        outcome text NOT NULL,
        PRIMARY KEY (workspace_id, created_at, id)
      );
      CREATE INDEX actions_by_run ON governance.actions (run_id) WHERE run_id IS NOT NULL;
      CREATE INDEX actions_not_automatic ON governance.actions (workspace_id, created_at, id)
        WHERE outcome <> 'auto_executed';

      CREATE TABLE governance.proposals (
        workspace_id uuid NOT NULL,
        id uuid NOT NULL,
        status text NOT NULL,
        verb text NOT NULL,
        target_type text NOT NULL,
        change_type text NOT NULL,
        run_id uuid,
        definition_id uuid,
        definition_name text,
        user_id uuid,
        decider_ids uuid[] NOT NULL,
        personal boolean NOT NULL,
        waits boolean NOT NULL,
        own_wish boolean NOT NULL,
        tiered boolean NOT NULL,
        due_at timestamptz,
        review text,
        created_at timestamptz NOT NULL,
        PRIMARY KEY (workspace_id, id)
      );
      CREATE INDEX proposals_by_time ON governance.proposals (workspace_id, created_at, id);
      CREATE INDEX proposals_pending ON governance.proposals (workspace_id, created_at, id)
        WHERE status = 'pending';
      CREATE INDEX proposals_by_run ON governance.proposals (run_id) WHERE run_id IS NOT NULL;
      CREATE INDEX proposals_due ON governance.proposals (due_at)
        WHERE status = 'pending' AND due_at IS NOT NULL;

      CREATE TABLE governance.rules (
        id uuid PRIMARY KEY,
        workspace_id uuid NOT NULL,
        verb text NOT NULL,
        tier text NOT NULL,
        definition_id uuid,
        for_agents boolean NOT NULL,
        undo_window_ms double precision,
        created_by uuid NOT NULL,
        created_at timestamptz NOT NULL
      );
      CREATE INDEX rules_by_time ON governance.rules (workspace_id, created_at, id);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE governance.workspaces, governance.users, governance.keys, governance.key_hashes,
        governance.actions, governance.proposals, governance.rules`);
  }
}
