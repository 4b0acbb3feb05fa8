import { Body, Controller } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  type Definition,
  findEntity,
  invalidField,
  listDefinitions,
  type Page,
} from '@playbus/contracts';
import { TextField, WorkspaceDto } from '../edge/dto';
import { Refused } from '../edge/errors';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { scorer } from './matches';

const BEST = 20;

type Match = Definition & { score: number };

class MatchDto extends WorkspaceDto {
  @TextField({ optional: true, max: 2000, description: 'What is to be done, in a few words.' })
  intentText?: string;

  @TextField({ optional: true, description: 'The kind of entity that it is to run on.' })
  profileSlug?: string;

  @TextField({ optional: true, description: 'The entity that it is to run on.' })
  entityId?: string;
}

@Controller('playbooks')
@ApiTags('Playbooks')
export class MatchesController {
  constructor(private readonly services: Services) {}

  @Route('POST', 'match', 'Find the active playbooks that suit a task or an entity, best first', {
    scopes: ['hub-protocol.read'],
  })
  async match(
    @Who() { workspaceId }: Caller,
    @Body() { intentText, profileSlug, entityId: id }: MatchDto,
  ): Promise<{ playbooks: Match[] }> {
    const kind = id
      ? (await this.services.ask(findEntity, { workspaceId, id })).profileSlug
      : profileSlug;
    if (!intentText && !kind) {
      const message = 'Give intentText, profileSlug or entityId.';
      throw new Refused(invalidField('intentText', 'missing_field', message));
    }
    const scoreOf = scorer(intentText, kind);
    const request = { workspaceId, kind: 'playbook', status: 'active', limit: 100 } as const;
    let best: Match[] = [];
    let cursor: string | undefined;
    do {
      const page: Page<Definition> = await this.services.ask(listDefinitions, {
        ...request,
        cursor,
      });
      best = [...best, ...page.items.map((playbook) => ({ ...playbook, score: scoreOf(playbook) }))]
        .filter(({ score }) => score > 0)
        .sort((left, right) => right.score - left.score)
        .slice(0, BEST);
      cursor = page.nextCursor ?? undefined;
    } while (cursor);
    return { playbooks: best };
  }
}
