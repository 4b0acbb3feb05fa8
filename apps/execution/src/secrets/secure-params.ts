import { Injectable } from '@nestjs/common';
import type { Moment } from '@playbus/answers';
import {
  type Action,
  givenSlot,
  invalidField,
  type JsonObject,
  MASK,
  type PlaybookLaunch,
  Refusal,
} from '@playbus/contracts';
import { bindParams, type Runnable } from '@playbus/flow';
import { RunValues } from '@playbus/vault';

/** Reads a launch's params, and moves the secure ones into the new run's slots of the vault. */
@Injectable()
export class SecureParams {
  constructor(private readonly values: RunValues) {}

  /** `bindParams`, with a mask for each secure value. */
  async bind(
    action: Action<PlaybookLaunch>,
    runnable: Runnable,
    params: JsonObject,
    moment: Moment,
  ): Promise<JsonObject | Refusal> {
    const secure = runnable.inputs.filter((input) => input.secure).map(({ name }) => name);
    const exposed = Object.keys(action.args.slots ?? {}).find((name) => !secure.includes(name));
    if (exposed) {
      const message = `"${exposed}" is given a secure variable, so the playbook must declare it with "secure: true".`;
      return invalidField(`params.${exposed}`, 'secure_misused', message);
    }
    const given = new Map(Object.entries(params));
    for (const name of secure) {
      const written = given.get(name) ?? '';
      const value = written === MASK ? await this.sealedValue(action, name) : written;
      if (value === undefined || typeof value === 'object') {
        const message = `"${name}" is secure: give its value as text, and not its mask.`;
        return invalidField(`params.${name}`, 'invalid_param', message);
      }
      given.set(name, value === '' ? null : value);
    }
    const bound = bindParams(runnable, Object.fromEntries(given), moment);
    if (bound instanceof Refusal) return bound;
    const variables = new Map(Object.entries(bound));
    for (const name of secure.filter((one) => variables.has(one))) {
      const run = { workspaceId: action.workspaceId, id: action.key };
      await this.values.keep(run, name, String(variables.get(name)));
      variables.set(name, MASK);
    }
    return Object.fromEntries(variables);
  }

  /** What the gateway sealed for this run, or what the run that launches it has passed on. */
  private sealedValue(
    { workspaceId, key, cause, args: { slots = {} } }: Action<PlaybookLaunch>,
    name: string,
  ): Promise<string | undefined> {
    return cause && Object.hasOwn(slots, name)
      ? this.values.open({ workspaceId, id: cause.runId }, slots[name] as string)
      : this.values.open({ workspaceId, id: key }, givenSlot(name));
  }
}
