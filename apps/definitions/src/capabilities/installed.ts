import { createHash } from 'node:crypto';
import {
  type CapabilityVerb,
  type CapabilityVerbs,
  type JsonObject,
  stringifyJson,
  type VerbInfo,
  type VerbSpec,
} from '@playbus/contracts';
import { serverOf, verbsOf } from '@playbus/flow';
import { isBuiltInVerb } from '@playbus/steps';
import type { CapabilityState } from './capability-state.table';

/** A capability's definition and its state, together. */
export interface Installed extends CapabilityState {
  id: string;
  name: string;
  document: JsonObject;
  /** The version of its state's stream. */
  revision: number;
}

type InstalledVerb = VerbSpec & CapabilityVerb;

export function verbsIn({ name, document, tools, enabled }: Installed): InstalledVerb[] {
  const approved = new Set(document.enabled === false ? [] : enabled);
  return verbsOf(document, tools).map((verb) => {
    const fingerprint = createHash('sha256').update(stringifyJson(verb)).digest('hex').slice(0, 32);
    return { ...verb, capability: name, enabled: approved.has(fingerprint), fingerprint };
  });
}

/** Each name once: that of a verb which is enabled, or else the oldest capability's. */
export function workspaceVerbs(installed: Installed[]): InstalledVerb[] {
  const byName = new Map<string, InstalledVerb>();
  for (const verb of installed.flatMap(verbsIn)) {
    const holder = byName.get(verb.name);
    if (!isBuiltInVerb(verb.name) && (!holder || (verb.enabled && !holder.enabled)))
      byName.set(verb.name, verb);
  }
  return [...byName.values()];
}

export function toInfo(verb: VerbSpec): VerbInfo {
  const { name, description, action, capability, source, enabled, risk, parameters } = verb;
  return { name, description, action, capability, source, enabled, risk, parameters };
}

export function toView(installed: Installed): CapabilityVerbs {
  const { id, name, document } = installed;
  const verbs = verbsIn(installed).map((verb) => ({
    ...toInfo(verb),
    fingerprint: verb.fingerprint,
  }));
  return { id, name, server: serverOf(document), verbs };
}
