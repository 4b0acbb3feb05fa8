import { Injectable } from '@nestjs/common';
import {
  type Action,
  type Definition,
  type DefinitionChange,
  hasErrors,
  invalid,
  type Problem,
  Refusal,
  sameJson,
  stringifyJson,
} from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { checkSize, commentsOf, type FileEntry } from '@playbus/flow';
import { DefinitionStore } from '../store/definition-store';
import { type Content, type Revised, type Stored, toDefinition } from '../store/stored';
import { VersionStore } from '../store/version-store';
import { CONTENDS, eventsToCommit } from './commits';
import { revise, type Revision } from './revise';
import {
  asCreated,
  intendedStatus,
  nameTaken,
  type Proposed,
  scopeChange,
  standingAfter,
} from './rules';
import { WorkspaceChecks } from './workspace-checks';

export interface Save extends Proposed {
  before?: Stored;
  /** Asked for only if the save makes a version. */
  source?: () => string | null;
  restoredFrom?: number;
  /** The text that it was read from. It is then judged as a file is, and its comments count. */
  text?: FileEntry;
}

/** `Stored`: there is nothing to change, and this is the answer. */
export type Plan = Revision | Stored | Refusal;

/** Changes one definition at a time, through the API. */
@Injectable()
export class Editor {
  constructor(
    private readonly log: EventLog,
    private readonly store: DefinitionStore,
    private readonly versions: VersionStore,
    private readonly checks: WorkspaceChecks,
  ) {}

  perform(
    action: Action<unknown>,
    change: DefinitionChange,
    plan: () => Promise<Plan>,
  ): Promise<Definition | Refusal> {
    return this.log.perform<Definition, Revised>(action, {
      contends: CONTENDS,
      decide: async (time) => {
        const planned = await plan();
        if (planned instanceof Refusal) return planned;
        if ('document' in planned) return { events: [], result: toDefinition(planned) };
        // The phases of a proposal share one name, also if an update changes only the status.
        const approvedAs = action.proposalId ? change : undefined;
        const outcome = revise({ ...planned, approvedAs }, action, time);
        const events = await eventsToCommit(this.log, action.workspaceId, [outcome]);
        return { events, result: toDefinition(outcome.after) };
      },
      recall: async ({ detail: { state } }) => {
        const { document } = (await this.versions.get(state, state.version)) as Content;
        return toDefinition({ ...state, document, source: null });
      },
    });
  }

  async planCreation(action: Action<unknown>, save: Save): Promise<Plan> {
    const { kind } = save;
    const proposed = { ...save, ...asCreated(save, action.actor.agentId !== undefined) };
    const [twin] = await this.store.namesakes(action.workspaceId, kind, proposed.document);
    const isRepeat =
      twin &&
      sameJson({ ...proposed.document, name: twin.name }, twin.document) &&
      intendedStatus(proposed, twin) === intendedStatus({ ...proposed, asked: undefined }, twin);
    return isRepeat ? twin : this.planSave(action, proposed);
  }

  async planSave({ workspaceId, key, actor }: Action<unknown>, save: Save): Promise<Plan> {
    const { kind, document, asked, before, source, text, restoredFrom = null } = save;
    const id = before?.id ?? key;
    const same =
      before &&
      restoredFrom === null &&
      sameJson(before.document, document) &&
      (!text || commentsOf(before.source) === commentsOf(text.source));
    if (same && (asked ?? before.status) === before.status) return before;
    // Stopping something must work whatever has become of the names that it uses.
    const stops =
      asked === 'archived' ||
      asked === 'draft' ||
      (asked === 'paused' && before?.status === 'active');
    if (same && stops) return { id, kind, before, status: asked, heldFrom: null };

    const excess = checkSize([stringifyJson(document)], this.checks.settings.limits);
    if (excess) return excess;
    const byAgent = actor.agentId !== undefined;
    const workspace = this.checks.begin(workspaceId, byAgent);
    workspace.pending.set(id, { id, kind, document, status: 'active' });
    const checked = await workspace.check({ id, kind, document });
    const refuse = (problems: Problem[]): Refusal =>
      invalid('invalid_definition', text ? problems.map(text.locate) : problems);
    const rescoped = scopeChange(save, checked, before);
    if (rescoped) return refuse([rescoped]);
    const standing = standingAfter(save, checked, before);
    const mustWork = byAgent || (!text && asked !== undefined && asked !== 'draft');
    const isUnfit = text ? !checked.identifiable : checked.malformed;
    if (!standing || isUnfit || (mustWork && hasErrors(checked.problems)))
      return refuse(checked.problems);
    if (same) return { id, kind, before, ...standing, checked };
    const namesakes = await this.store.namesakes(workspaceId, kind, document);
    const holder = namesakes.find((other) => other.id !== id);
    if (holder) return nameTaken(holder);
    const saved = { document, source: source?.() ?? null, restoredFrom };
    return { id, kind, before, ...standing, checked, saved };
  }
}
