import { type ArgumentsHost, Catch, type ExceptionFilter } from '@nestjs/common';
import type { Settings } from '@playbus/service';
import type { FastifyReply } from 'fastify';
import { publicUrl } from '../edge/public-url';

/** Carries a write that became a proposal out of whatever route asked for it. */
export class Proposed extends Error {
  constructor(
    readonly proposalId: string,
    /** What the route's answer has beside the usual. */
    readonly answer: object = {},
  ) {
    super(`The write awaits the proposal ${proposalId}.`);
  }
}

@Catch(Proposed)
export class ProposedAnswers implements ExceptionFilter {
  constructor(private readonly settings: Settings) {}

  catch({ proposalId, answer }: Proposed, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    const reviewUrl = `${publicUrl(this.settings, reply.request)}/inbox/${proposalId}`;
    void reply.status(202).send({ status: 'proposed', proposalId, reviewUrl, ...answer });
  }
}
