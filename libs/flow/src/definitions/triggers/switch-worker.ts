import { isJsonObject, type Json, type JsonObject, Refusal } from '@playbus/contracts';
import type { Worker } from '@playbus/contracts';
import type { Activator } from '../schema/triggers';
import { readWorkerKey, workerKey } from './workers';

// A draft is saved whatever is wrong with it, so no field's shape is certain.
function listAt(holder: Json | undefined): Json[] {
  return isJsonObject(holder) && Array.isArray(holder.activators) ? holder.activators : [];
}

function keyOf(written: Json): string | undefined {
  const isReadable = isJsonObject(written) && typeof (written.cron ?? '') === 'string';
  return isReadable ? workerKey(written as Activator) : undefined;
}

/** The fields to save so that a worker is on or off. Turning on one that is not declared adds it. */
export function switchWorker(
  playbook: JsonObject,
  key: string,
  { enabled, mode }: Pick<Worker, 'enabled'> & Partial<Pick<Worker, 'mode'>>,
): JsonObject | Refusal {
  const named = readWorkerKey(key.trim());
  if (!named) {
    const message = `"${key}" is not a worker's key. Write created, enters_status:<status>, count:<status> or schedule:<cron>.`;
    return new Refusal('invalid', 'invalid_worker_key', message);
  }
  const isIt = (written: Json): boolean => keyOf(written) === workerKey(named);
  const set = (written: Json): Json => {
    const { enabled: _before, ...rest } = written as JsonObject;
    return { ...rest, ...(mode && { mode }), ...(!enabled && { enabled }) };
  };
  const switched = (list: Json[]): Json[] => list.map((one) => (isIt(one) ? set(one) : one));
  const { subjectProfile } = playbook;
  const [own, nested] = [listAt(playbook), listAt(subjectProfile)];
  if (own.some(isIt)) return { activators: switched(own) };
  if (nested.some(isIt)) {
    return { subjectProfile: { ...(subjectProfile as JsonObject), activators: switched(nested) } };
  }
  if (enabled) return { activators: [...own, set(named as JsonObject)] };
  const keys = [...own, ...nested].flatMap((one) => keyOf(one) ?? []);
  const message = `The playbook has no worker "${key}". It has ${keys.join(', ') || 'none'}.`;
  return new Refusal('not_found', 'worker_not_found', message);
}
