import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { givenSlot, invalidField, type JsonObject, MASK, readParamNames } from '@playbus/contracts';
import { RunValues } from '@playbus/vault';
import { Refused } from '../edge/errors';
import type { Caller } from '../edge/route';
import { Services } from '../edge/services';

const SUBJECT_PARAMS = ['entityId', 'subjectId'];

/** Takes the secure starting values out of a launch, before governance or the bus sees it. */
@Injectable()
export class ParamSealer {
  constructor(
    private readonly services: Services,
    private readonly values: RunValues,
  ) {}

  /** Launch as the caller that this gives: its request key is the id of the run that has the values. */
  async seal(
    caller: Caller,
    playbook: string,
    params?: JsonObject,
  ): Promise<{ caller: Caller; params?: JsonObject }> {
    const given = new Map(Object.entries(params ?? {}));
    if (given.size === 0) return { caller, params };
    const { workspaceId, requestKey = randomUUID() } = caller;
    const { plain, secure } = await this.services.ask(readParamNames, { workspaceId, playbook });
    if (secure.length === 0) return { caller, params };
    const open = new Set([...plain, ...SUBJECT_PARAMS]);
    for (const [name, value] of given) {
      if (secure.includes(name)) {
        if (value === null || value === '' || value === MASK) continue;
        if (typeof value === 'object') {
          const message = `"${name}" is secure, so it must be text.`;
          throw new Refused(invalidField(`params.${name}`, 'invalid_param', message));
        }
        await this.values.keep({ workspaceId, id: requestKey }, givenSlot(name), String(value));
      } else if (open.has(name)) continue;
      // An unknown name is refused later, and may be a secure one that was misspelt.
      given.set(name, MASK);
    }
    return { caller: { ...caller, requestKey }, params: Object.fromEntries(given) };
  }
}
