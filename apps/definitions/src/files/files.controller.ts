import { Controller } from '@nestjs/common';
import { Answers, Bus } from '@playbus/bus';
import {
  type Action,
  type Applied,
  applyFiles,
  type ExportedFile,
  exportFiles,
  type FilesPreview,
  hasErrors,
  invalid,
  type Page,
  type PageRequest,
  previewFiles,
  Refusal,
  type SourceFile,
  VERBS_CHANGED,
} from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { CONTENDS, eventsToCommit } from '../editing/commits';
import { revise } from '../editing/revise';
import { DefinitionStore } from '../store/definition-store';
import { Planner } from './planner';
import { toFile } from './to-file';

@Controller()
export class FilesController {
  constructor(
    private readonly log: EventLog,
    private readonly planner: Planner,
    private readonly store: DefinitionStore,
    private readonly bus: Bus,
  ) {}

  /** Everything that can be saved is saved in one commit. */
  @Answers(applyFiles)
  async apply(action: Action<{ files: SourceFile[] }>): Promise<Applied | Refusal> {
    const { workspaceId, key, args, actor, proposalId } = action;
    const byAgent = actor.agentId !== undefined;
    const applied = await this.log.perform<Applied, Applied>(action, {
      contends: CONTENDS,
      decide: async (time) => {
        const plan = await this.planner.plan({ workspaceId, files: args.files, byAgent }, key);
        if (plan instanceof Refusal) return plan;
        if (byAgent && hasErrors(plan.problems))
          return invalid('invalid_definition', plan.problems);
        const results = plan.results.map((result) => ({ ...result, changes: undefined }));
        const result = { results, problems: plan.problems };
        if (plan.revisions.length === 0) return { events: [], result };
        const outcomes = plan.revisions.map((revision) => revise(revision, action, time));
        const receipt = {
          stream: `apply:${key}`,
          version: 1,
          type: 'playbus.files.applied',
          // A proposal is followed through its phases, so it gets a public last one.
          ...(proposalId && {
            type: `${applyFiles.name}.completed`,
            data: { changed: outcomes.length },
          }),
          detail: result,
        };
        return {
          events: [receipt, ...(await eventsToCommit(this.log, workspaceId, outcomes))],
          result,
        };
      },
      recall: ({ detail }) => detail,
    });
    this.bus.announce(VERBS_CHANGED);
    return applied;
  }

  @Answers(previewFiles)
  async preview(preview: FilesPreview): Promise<Applied | Refusal> {
    const plan = await this.planner.plan(preview, 'preview');
    if (plan instanceof Refusal) return plan;
    const results = plan.results.map((result) =>
      result.outcome === 'created' ? { ...result, id: null } : result,
    );
    return { results, problems: plan.problems };
  }

  @Answers(exportFiles)
  export(request: PageRequest): Promise<Page<ExportedFile> | Refusal> {
    return this.store.page(request, toFile);
  }
}
