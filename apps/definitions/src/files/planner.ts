import { Injectable } from '@nestjs/common';
import {
  type Applied,
  type ApplyResult,
  DEFINITION_KINDS,
  type FilesPreview,
  type Problem,
  Refusal,
  sameJson,
} from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import {
  type Checked,
  checkSize,
  commentsOf,
  definedTwice,
  differences,
  type FileEntry,
  nameKey,
  namesOf,
  readDefinitionFile,
  splitFields,
} from '@playbus/flow';
import { Settings } from '@playbus/service';
import type { Revision } from '../editing/revise';
import {
  asCreated,
  intendedStatus,
  nameTaken,
  type Proposed,
  scopeChange,
  standingAfter,
} from '../editing/rules';
import { WorkspaceChecks } from '../editing/workspace-checks';
import { DefinitionStore } from '../store/definition-store';
import { slugOf, type Stored } from '../store/stored';

export interface Plan extends Applied {
  revisions: Revision[];
}

interface Candidate extends Proposed {
  id: string;
  entry: FileEntry;
  before?: Stored;
  /** Why it cannot be saved under its name, even as a draft. */
  clash?: Problem;
}

/** Works out what applying some files comes to. */
@Injectable()
export class Planner {
  constructor(
    private readonly store: DefinitionStore,
    private readonly checks: WorkspaceChecks,
    private readonly settings: Settings,
  ) {}

  /** New definitions get ids that derive from `seed`. */
  async plan({ workspaceId, files, byAgent }: FilesPreview, seed: string): Promise<Plan | Refusal> {
    const { limits } = this.settings;
    const excess = checkSize(
      files.map(({ source }) => source),
      limits,
    );
    if (excess) return excess;
    const read = files.map((file) => readDefinitionFile(file, limits));
    const entries = read.flatMap((file) => file.entries);
    if (entries.length > limits.batchEvents) {
      const message = `One request may hold ${limits.batchEvents} definitions (PLAYBUS_MAX_BATCH_EVENTS).`;
      return new Refusal('too_large', 'too_many_definitions', message);
    }
    const ordered = DEFINITION_KINDS.flatMap((kind) => entries.filter((it) => it.kind === kind));
    const candidates = await this.identify(workspaceId, ordered, seed, byAgent);

    const workspace = this.checks.begin(workspaceId, byAgent);
    // They may name each other, in any order.
    for (const candidate of candidates.filter(({ clash }) => !clash)) {
      const status = intendedStatus(candidate, candidate.before);
      workspace.pending.set(candidate.id, { ...candidate, status });
    }
    const plan: Plan = {
      results: [],
      problems: read.flatMap((file) => file.problems),
      revisions: [],
    };
    for (const candidate of candidates) {
      const { id, entry } = candidate;
      const checked = await workspace.check(candidate);
      const clash = candidate.clash ?? scopeChange(candidate, checked, candidate.before);
      const revision = clash || !checked.identifiable ? undefined : toRevision(candidate, checked);
      if (revision) workspace.pending.set(id, { ...candidate, status: revision.status });
      else if (!candidate.clash) workspace.pending.delete(id);
      const own = clash ?? (revision && backToDraft(revision));
      for (const problem of [...(own ? [own] : []), ...checked.problems]) {
        plan.problems.push(entry.locate(problem));
      }
      const result = toResult(candidate, revision);
      plan.results.push(result);
      if (revision && result.outcome !== 'unchanged') plan.revisions.push(revision);
    }
    return plan;
  }

  private async identify(
    workspaceId: string,
    entries: FileEntry[],
    seed: string,
    byAgent: boolean,
  ): Promise<Candidate[]> {
    const claimed = new Set<string>();
    const candidates: Candidate[] = [];
    for (const [index, entry] of entries.entries()) {
      const proposed = splitFields(entry.kind, entry.fields);
      const { kind, document } = proposed;
      const namesakes = await this.store.namesakes(workspaceId, kind, document);
      const before =
        predecessor(proposed, namesakes) ?? (await this.archivedTwin(workspaceId, proposed));
      const id = before?.id ?? derivedId('definition', seed, index);
      const keys = [id, ...namesOf(document)].map((name) => `${kind} ${nameKey(name)}`);
      const holder = namesakes.find((other) => other !== before);
      const repeat = keys.some((key) => claimed.has(key)) ? definedTwice(kind) : undefined;
      for (const key of keys) claimed.add(key);
      const clash = holder ? takenBy(holder) : repeat;
      candidates.push({ ...asCreated(proposed, byAgent && !before), id, entry, before, clash });
    }
    return candidates;
  }

  /** So that a file which says `status: archived` can be applied again with no change. */
  private async archivedTwin(workspaceId: string, proposed: Proposed): Promise<Stored | undefined> {
    const { kind, document, asked } = proposed;
    if (asked !== 'archived' || typeof document.name !== 'string') return undefined;
    const found = await this.store.find({ workspaceId, kind, reference: document.name });
    return found?.status === 'archived' && sameJson(found.document, document) ? found : undefined;
  }
}

function takenBy(holder: Stored): Problem {
  const { code, message } = nameTaken(holder);
  return { severity: 'error', code, message, path: 'name' };
}

/** A file keeps its `status: draft` after `enable`, and the next apply would undo that unnoticed. */
function backToDraft({ kind, before, status }: Revision): Problem | undefined {
  if (before?.status !== 'active' || status !== 'draft') return undefined;
  return {
    severity: 'warning',
    code: 'back_to_draft',
    path: 'status',
    message: `This turns the active ${kind} "${before.name}" back into a draft.`,
    hint: 'To have it active, write "status: active". A file with no status keeps the present one.',
  };
}

/** The one with the same slug, else the one with the same name, unless it has another slug. */
function predecessor({ document }: Proposed, namesakes: Stored[]): Stored | undefined {
  const slug = slugOf(document);
  const same = (left: unknown, right: unknown): boolean =>
    typeof left === 'string' && typeof right === 'string' && nameKey(left) === nameKey(right);
  return (
    namesakes.find((it) => same(slugOf(it.document), slug)) ??
    namesakes.find((it) => same(it.name, document.name) && !(slug && slugOf(it.document)))
  );
}

function toRevision(candidate: Candidate, checked: Checked): Revision | undefined {
  const { id, kind, document, asked, before, entry } = candidate;
  const { source } = entry;
  const same =
    before &&
    sameJson(before.document, document) &&
    (before.status === 'archived' || commentsOf(before.source) === commentsOf(source));
  if (same && asked === 'archived') return { id, kind, before, status: asked, heldFrom: null };
  const standing = standingAfter(candidate, checked, before);
  const saved = same ? undefined : { document, source, restoredFrom: null };
  return standing && { id, kind, before, ...standing, checked, saved };
}

function toResult(candidate: Candidate, revision: Revision | undefined): ApplyResult {
  const { id, kind, document, before, entry } = candidate;
  const about = {
    kind,
    name: typeof document.name === 'string' ? document.name : '',
    file: entry.file,
  };
  if (!revision) {
    const { id: keptId = null, version = null, status = null } = before ?? {};
    return { ...about, id: keptId, version, status, outcome: 'refused' };
  }
  const { status, saved } = revision;
  const result = { ...about, id, version: (before?.version ?? 0) + (saved ? 1 : 0), status };
  if (!before) return { ...result, outcome: 'created' };
  if (!saved && status === before.status) return { ...result, outcome: 'unchanged' };
  const changes = differences(
    { ...before.document, status: before.status },
    { ...document, status },
  );
  return { ...result, outcome: 'updated', changes };
}
