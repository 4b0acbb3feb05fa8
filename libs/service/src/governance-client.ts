import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import { authorize, type Intent, type Verdict } from '@playbus/contracts';
import { Batcher } from '@playbus/event-store';

/** Asks governance about actions, all that are waiting in one request. */
@Injectable()
export class GovernanceClient {
  private readonly intents = Batcher.mapping<Intent, Verdict>(
    (intents) => this.bus.expect(authorize, intents),
    { capacity: 256, weigh: () => 1 },
  );

  constructor(private readonly bus: Bus) {}

  ask(intent: Intent): Promise<Verdict> {
    return this.intents.add(intent);
  }
}
