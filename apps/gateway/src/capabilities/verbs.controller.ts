import { randomUUID } from 'node:crypto';
import { Body, Controller, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Bus } from '@playbus/bus';
import {
  invalidField,
  type Json,
  listVerbs,
  Refusal,
  runVerb,
  stringifyJson,
  type VerbInfo,
} from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import { nameKey } from '@playbus/flow';
import { type Listing, listing } from '../edge/dto';
import { Refused, unlessRefused } from '../edge/errors';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { Proposed } from '../proposals/proposed';
import { ExecuteDto, VerbQuery } from './capability.dto';

/** A token request and a call, with time to spare. */
export const OUTSIDE_TIMEOUT_MS = 50_000;

@Controller()
@ApiTags('Capabilities')
export class VerbsController {
  constructor(
    private readonly services: Services,
    private readonly bus: Bus,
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
    await this.checkSender(caller, verb);
    const args = { verb, input };
    // With the arguments in it, a key that is used again cannot borrow an earlier verdict.
    const given = idempotencyKey ?? requestKey;
    const key = given
      ? derivedId('verb', workspaceId, keyId, given, stringifyJson(args))
      : randomUUID();
    const wish = { workspaceId, actor, key, args, reasoning };
    const answer = unlessRefused(await this.bus.ask(runVerb, wish, OUTSIDE_TIMEOUT_MS));
    if (answer.status === 'proposed') throw new Proposed(answer.proposalId);
    return { ...answer, verbId: verb };
  }

  /** A person's own send needs no approval, so it is for those who could also write a playbook that sends. */
  private async checkSender({ workspaceId, actor, role }: Caller, name: string): Promise<void> {
    if (actor.kind !== 'person' || role !== 'member') return;
    const [verb] = await this.services.ask(listVerbs, { workspaceId, names: [name] });
    if (verb?.risk !== 'send') return;
    const message = `${name} reaches the outside, so using it directly needs the role developer.`;
    throw new Refused(new Refusal('forbidden', 'missing_role', message));
  }
}
