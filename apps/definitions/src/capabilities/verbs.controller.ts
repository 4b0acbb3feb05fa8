import { Controller } from '@nestjs/common';
import { Answers, Bus } from '@playbus/bus';
import {
  type Action,
  type CapabilityVerbs,
  disableVerbs,
  enableVerbs,
  type Enabling,
  type ImportedTool,
  importTools,
  type InWorkspace,
  listVerbs,
  readCapability,
  readVerbs,
  recordTools,
  Refusal,
  stringifyJson,
  type VerbInfo,
  VERBS_CHANGED,
  type VerbSpec,
} from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { builtInVerbs, isBuiltInVerb } from '@playbus/steps';
import { type CapabilityState, STATE_STREAM } from './capability-state.table';
import { CapabilityStore } from './capability-store';
import { type Installed, toInfo, toView, verbsIn, workspaceVerbs } from './installed';
import { disabling, enabling } from './switching';

type Named<More = unknown> = { reference: string } & More;
type Answer = Promise<CapabilityVerbs | Refusal>;

@Controller()
export class VerbsController {
  constructor(
    private readonly store: CapabilityStore,
    private readonly log: EventLog,
    private readonly bus: Bus,
  ) {}

  @Answers(listVerbs)
  async list({ workspaceId, names }: InWorkspace & { names?: string[] }): Promise<VerbInfo[]> {
    const own = names?.every(isBuiltInVerb)
      ? []
      : workspaceVerbs(await this.store.all(workspaceId));
    const all = [...builtInVerbs(), ...own.map(toInfo)];
    return names ? all.filter(({ name }) => names.includes(name)) : all;
  }

  @Answers(readVerbs)
  async read({ workspaceId, names }: InWorkspace & { names: string[] }): Promise<VerbSpec[]> {
    return workspaceVerbs(await this.store.all(workspaceId)).filter(({ name }) =>
      names.includes(name),
    );
  }

  @Answers(readCapability)
  async show({ workspaceId, reference }: Named<InWorkspace>): Answer {
    const installed = await this.store.get(workspaceId, reference);
    return installed instanceof Refusal ? installed : toView(installed);
  }

  @Answers(recordTools)
  record(action: Action<Named<{ tools: ImportedTool[] }>>): Answer {
    const { tools } = action.args;
    return this.change(action, importTools.name, async (before) => {
      const still = verbsIn({ ...before, tools }).map(({ fingerprint }) => fingerprint);
      return { tools, enabled: before.enabled.filter((one) => still.includes(one)) };
    });
  }

  @Answers(enableVerbs)
  enable(action: Action<Enabling>): Answer {
    return this.change(action, enableVerbs.name, async (before) => {
      const enabled = enabling(before, action.args.verbs, await this.store.all(action.workspaceId));
      return enabled instanceof Refusal ? enabled : { tools: before.tools, enabled };
    });
  }

  @Answers(disableVerbs)
  disable(action: Action<Named<{ verbs?: string[] }>>): Answer {
    return this.change(action, disableVerbs.name, async (before) => {
      const enabled = disabling(before, action.args.verbs);
      return enabled instanceof Refusal ? enabled : { tools: before.tools, enabled };
    });
  }

  private async change(
    action: Action<Named>,
    verb: string,
    decide: (before: Installed) => Promise<CapabilityState | Refusal>,
  ): Answer {
    const { workspaceId, args, proposalId } = action;
    const refusal = await this.log.perform<null, CapabilityState>(action, {
      contends: STATE_STREAM,
      decide: async () => {
        const before = await this.store.get(workspaceId, args.reference);
        if (before instanceof Refusal) return before;
        const after = await decide(before);
        if (after instanceof Refusal) return after;
        const { id, name, revision, tools, enabled } = before;
        const same = stringifyJson(after) === stringifyJson({ tools, enabled });
        if (same && !proposalId) return { events: [], result: null };
        const on = verbsIn({ ...before, ...after }).flatMap((one) => (one.enabled ? one.name : []));
        const event = {
          stream: STATE_STREAM + id,
          version: revision + 1,
          type: `${verb}.completed`,
          subjectId: id,
          data: { name, enabled: on },
          detail: after,
        };
        return { events: [event], result: null };
      },
      recall: () => null,
    });
    this.bus.announce(VERBS_CHANGED);
    return refusal ?? this.show({ workspaceId, reference: args.reference });
  }
}
