import { Body, Controller, Param, Query } from '@nestjs/common';
import {
  completeSession,
  evaluateCriteria,
  gradeCriterion,
  listFullSessions,
  listSessions,
  postEvidence,
  readEvidence,
  readSession,
  type Session,
  type SessionChange,
  type SessionChoice,
  type SessionSummary,
  updateSession,
  type Verb,
} from '@playbus/contracts';
import { type Listing, listing } from '../edge/dto';
import { unlessRefused } from '../edge/errors';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { Proposed } from '../proposals/proposed';
import { seenBy } from '../runs/visibility';
import {
  CompleteSessionDto,
  EvaluateDto,
  EvidenceDto,
  GradeDto,
  MoveSessionDto,
  SessionQuery,
} from './session.dto';

/** A model may have to grade first. */
const PATIENCE_MS = 30_000;

type Changed = Session & Pick<SessionChange, 'recorded' | 'skipped' | 'sentBack'>;

@Controller('focus-sessions')
export class SessionsController {
  constructor(private readonly services: Services) {}

  @Route('GET', '', 'List playbook sessions, newest first')
  async list(
    @Who() caller: Caller,
    @Query() query: SessionQuery,
  ): Promise<Listing<'sessions', SessionSummary>> {
    const { playbookId, subjectEntityId, status, view, page } = query;
    const request = { ...seenBy(caller), playbookId, subjectEntityId, status, ...page };
    if (view === 'full')
      return listing('sessions', await this.services.ask(listFullSessions, request));
    return listing('sessions', await this.services.ask(listSessions, request));
  }

  @Route('GET', ':id', 'Read a playbook session, with its stages and its graded criteria')
  read(@Who() caller: Caller, @Param('id') id: string): Promise<Session> {
    return this.services.ask(readSession, { ...seenBy(caller), id });
  }

  @Route('PATCH', ':id', 'Move a session to a stage')
  move(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Body() { currentStage }: MoveSessionDto,
  ): Promise<Changed> {
    return this.change(caller, updateSession, { id, currentStage });
  }

  @Route('POST', ':id/evidence', 'Post evidence, which grades the criteria that ask for it')
  postEvidence(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Body() body: EvidenceDto,
  ): Promise<Changed> {
    const evidence = unlessRefused(readEvidence(body.evidence));
    return this.change(caller, postEvidence, { id, evidence });
  }

  @Route('POST', ':id/grade', 'Grade a criterion, as a person')
  grade(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Body() { key, passed, reason }: GradeDto,
  ): Promise<Changed> {
    return this.change(caller, gradeCriterion, { id, key, passed, reason });
  }

  @Route('POST', ':id/evaluate', 'Have criteria graded by their verbs, or by the model')
  evaluate(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Body() { criterionKeys }: EvaluateDto,
  ): Promise<Changed> {
    return this.change(caller, evaluateCriteria, { id, criterionKeys: criterionKeys ?? undefined });
  }

  @Route('POST', ':id/complete', 'Close a session whose goal has been worked')
  complete(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Body() { summary, reason }: CompleteSessionDto,
  ): Promise<Changed> {
    return this.change(caller, completeSession, { id, summary, reason });
  }

  /** Answers with the session as it is afterwards. */
  private async change<Args extends SessionChoice>(
    caller: Caller,
    verb: Verb<Args, SessionChange | null>,
    wish: NoInfer<Args> & { id: string },
  ): Promise<Changed> {
    const args = { ...wish, visibleTo: seenBy(caller).visibleTo };
    const terms = { timeoutMs: PATIENCE_MS };
    const change = await this.services.perform(caller, verb, args, wish, terms);
    const { proposalId, recorded = [], skipped = [], sentBack } = change ?? {};
    if (proposalId) throw new Proposed(proposalId);
    return { ...(await this.read(caller, wish.id)), recorded, skipped, sentBack };
  }
}
