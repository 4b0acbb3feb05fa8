import { randomUUID } from 'node:crypto';
import { Body, Controller, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Bus } from '@playbus/bus';
import {
  invalidField,
  type Json,
  listVerbs,
  type PlaybookLaunch,
  Refusal,
  runPlaybook,
  runVerb,
  stringifyJson,
  type VerbCall,
  type VerbInfo,
} from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import { nameKey } from '@playbus/flow';
import { resolveCall, type ResolvedCall } from '@playbus/steps';
import { checkAccess } from '../edge/access';
import { Backlog } from '../edge/backlog';
import { type Listing, listing } from '../edge/dto';
import { Refused, unlessRefused } from '../edge/errors';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { Proposed } from '../proposals/proposed';
import { launchPlaybook } from '../runs/launch-playbook';
import { ParamSealer } from '../runs/param-sealer';
import { ExecuteDto, VerbQuery } from './capability.dto';

/** A token request and a call, with time to spare. */
export const OUTSIDE_TIMEOUT_MS = 50_000;

@Controller()
@ApiTags('Capabilities')
export class VerbsController {
  constructor(
    private readonly services: Services,
    private readonly bus: Bus,
    private readonly backlog: Backlog,
    private readonly sealer: ParamSealer,
  ) {}

  @Route('GET', 'verbs', 'List the verbs by name, built-in ones included')
  async list(
    @Who() { workspaceId }: Caller,
    @Query() query: VerbQuery,
  ): Promise<Listing<'verbs', VerbInfo>> {
    const { q = '', capability, enabled, page } = query;
    const matching = (await this.services.ask(listVerbs, { workspaceId }))
      .filter((verb) => nameKey(`${verb.name} ${verb.description}`).includes(nameKey(q)))
      .filter((verb) => !capability || nameKey(verb.capability) === nameKey(capability))
      .filter((verb) => !enabled || String(verb.enabled) === enabled)
      .sort((left, right) => (left.name < right.name ? -1 : 1));
    const rest = matching.filter(({ name }) => name > (page.cursor ?? ''));
    const items = rest.slice(0, page.limit);
    const nextCursor = rest.length > items.length ? (items.at(-1)?.name ?? null) : null;
    return listing('verbs', { items, total: matching.length, nextCursor });
  }

  @Route('POST', 'capabilities/execute', 'Use a verb once')
  async execute(
    @Who() caller: Caller,
    @Body() body: ExecuteDto,
  ): Promise<{ status: 'completed'; verbId: string; result: Json }> {
    const { workspaceId, actor, keyId, requestKey } = caller;
    const {
      skillId,
      verbId: verb = skillId,
      parameters: input = {},
      idempotencyKey,
      reasoning,
    } = body;
    if (!verb) throw new Refused(invalidField('verbId', 'missing_field', 'verbId is required.'));
    const [known] = await this.services.ask(listVerbs, { workspaceId, names: [verb] });
    if (known) unlessRefused(this.admit(caller, known));
    const args = { verb, input };
    // With the arguments in it, a key that is used again cannot borrow an earlier verdict.
    const given = idempotencyKey ?? requestKey;
    const key = given
      ? derivedId('verb', workspaceId, keyId, given, stringifyJson(args))
      : randomUUID();
    if (known?.action === runPlaybook.name) {
      const result = await this.launch({ ...caller, requestKey: key }, args, reasoning);
      return { status: 'completed', verbId: verb, result };
    }
    const wish = { workspaceId, actor, key, args, reasoning };
    const answer = unlessRefused(await this.bus.ask(runVerb, wish, OUTSIDE_TIMEOUT_MS));
    if (answer.status === 'proposed') throw new Proposed(answer.proposalId);
    return { ...answer, verbId: verb };
  }

  /** A verb is no way round what the route for the same deed asks. */
  private admit(caller: Caller, { name, risk }: VerbInfo): Refusal | undefined {
    const { workspaceId, actor, role } = caller;
    if (risk === 'read') return checkAccess(caller, { scopes: ['hub-protocol.read'], role });
    if (risk === 'write') return this.backlog.check(workspaceId);
    // A person's own send needs no approval, so it is for those who could write a playbook that sends.
    if (risk !== 'send' || actor.kind !== 'person' || role !== 'member') return undefined;
    const message = `${name} reaches the outside, so using it directly needs the role developer.`;
    return new Refusal('forbidden', 'missing_role', message);
  }

  /** As any launch by hand: under that playbook's own rules and limits, with its secure values sealed. */
  private async launch(asker: Caller, call: VerbCall, reasoning?: string): Promise<Json> {
    const { args } = unlessRefused(resolveCall(call, [], Date.now())) as ResolvedCall;
    const { playbook, params: given, subjectId, goalOverride } = args as unknown as PlaybookLaunch;
    if (goalOverride !== undefined) {
      const message = "Only a step can replace a playbook's goal. Give it params instead.";
      throw new Refused(invalidField('goalOverride', 'invalid_input', message));
    }
    const { caller, params } = await this.sealer.seal(asker, playbook, given);
    const wish = { playbook, params, subjectId, reasoning };
    const { status, message, run, session } = await launchPlaybook(this.services, caller, wish);
    return { status, message, runId: run.id, sessionId: session.id };
  }
}
