import { type ArgumentsHost, Catch, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';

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
  catch({ proposalId, answer }: Proposed, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    const { protocol, host: authority } = reply.request;
    const reviewUrl = `${protocol}://${authority}/api/hub/proposals/${proposalId}`;
    void reply.status(202).send({ status: 'proposed', proposalId, reviewUrl, ...answer });
  }
}
