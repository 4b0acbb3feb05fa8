import { Injectable } from '@nestjs/common';
import type { ActiveTrigger, Replay, RunRequest } from '@playbus/contracts';
import { DeadLetters } from '@playbus/event-store';
import type { TriggerSpan } from '@playbus/firing';
import { DataSource } from 'typeorm';
import { Firing, type Match } from '../fires/firing';
import { type Attempts, PastAttempts } from './attempts';
import { count } from './replay';

/** A past event, or tick, and a trigger that it matches today. */
export interface Candidate {
  span: TriggerSpan;
  event: Match['event'];
  /** The id of its live run. */
  runId: string;
  /** Called only for those that fire. */
  request(): RunRequest;
}

/** A replay is asked for so that the runs happen: where a limit would skip one, it waits instead. */
function patient(trigger: ActiveTrigger): ActiveTrigger {
  const { schedule, control } = trigger;
  return {
    ...trigger,
    schedule: schedule?.overlap === 'skip' ? { ...schedule, overlap: 'queue' } : schedule,
    control: control?.throttle
      ? { ...control, throttle: { ...control.throttle, excess: 'defer' } }
      : control,
  };
}

/** Whether the replay has yet to start a run for it. */
export function isOwed({ mode }: Replay, { own, happened }: Attempts): boolean {
  return !own && (mode === 'all' || (mode === 'missed' && !happened));
}

/** Starts a replay's runs by the same way as live ones, and counts them. */
@Injectable()
export class Refiring {
  private readonly deadLetters: DeadLetters;

  constructor(
    private readonly past: PastAttempts,
    private readonly firing: Firing,
    database: DataSource,
  ) {
    this.deadLetters = new DeadLetters(database);
  }

  look(workspaceId: string, { id, mode }: Replay, candidates: Candidate[]): Promise<Attempts[]> {
    const mostlyRan = candidates.some(({ event }) => !event.actor.imported);
    return this.past.of(
      { workspaceId, replayId: mode === 'dry' ? undefined : id, mostlyRan },
      candidates.map(({ runId }) => runId),
    );
  }

  /** `looks` is what `look` found for the candidates. Doing this twice starts nothing twice. */
  async settle(
    workspaceId: string,
    replay: Replay,
    candidates: Candidate[],
    looks: Attempts[],
  ): Promise<void> {
    candidates.forEach(({ span: { target } }, index) => {
      const { missed } = looks[index] as Attempts;
      count(replay, target, 'matched');
      if (missed) count(replay, target, 'missed');
    });
    // What came of a fire is read back, since another replay may have taken the same id first.
    while (candidates.length > 0) {
      const fired: Candidate[] = [];
      const matches: Match[] = [];
      const revived = new Set<string>();
      for (const [index, candidate] of candidates.entries()) {
        const attempts = looks[index] as Attempts;
        const { target } = candidate.span;
        if (attempts.own) count(replay, target, attempts.own);
        if (!isOwed(replay, attempts)) continue;
        const match = toMatch(replay, candidate, attempts.freeId);
        if (match.request.stoppedBy) count(replay, target, 'stopped');
        else if (attempts.deadLetterId && !attempts.happened) {
          revived.add(attempts.deadLetterId);
          count(replay, target, 'started');
        } else {
          fired.push(candidate);
          matches.push(match);
        }
      }
      for (const id of revived) await this.deadLetters.retry({ workspaceId, id });
      await this.firing.start(matches);
      [candidates, looks] = [fired, await this.look(workspaceId, replay, fired)];
    }
  }
}

function toMatch({ id: replayId }: Replay, candidate: Candidate, runId: string): Match {
  const { span, event } = candidate;
  const first = candidate.request();
  const request = { ...first, runId, replayId, payload: { ...first.payload, replayId } };
  // A run that nothing caused begins a chain of its own, with the whole of a chain's allowance.
  if (!event.cause && runId !== first.runId) request.chain = { rootId: runId, depth: 1 };
  return { event, trigger: patient(span.trigger), request };
}
