// Turning a capability's verbs on and off.
import { didYouMean, type Enabling, Refusal } from '@playbus/contracts';
import { isBuiltInVerb } from '@playbus/steps';
import { type Installed, verbsIn } from './installed';

function conflict(code: string, message: string): Refusal {
  return new Refusal('conflict', code, message);
}

function unknownVerb(capability: Installed, names: string[]): Refusal | undefined {
  const own = verbsIn(capability).map(({ name }) => name);
  const name = names.find((one) => !own.includes(one));
  if (name === undefined) return undefined;
  const message = `The capability "${capability.name}" has no verb "${name}". ${didYouMean(name, own) ?? ''}`;
  return new Refusal('not_found', 'unknown_verb', message.trim());
}

/** The fingerprints that are enabled afterwards. `all` are the workspace's capabilities. */
export function enabling(
  capability: Installed,
  wanted: Enabling['verbs'],
  all: Installed[],
): string[] | Refusal {
  if (capability.document.enabled === false)
    return conflict(
      'capability_off',
      `The definition of "${capability.name}" says "enabled: false".`,
    );
  const own = verbsIn(capability);
  const on = own.filter(({ enabled }) => enabled);
  const others = all.filter(({ id }) => id !== capability.id).flatMap(verbsIn);
  const taken = [...others.filter(({ enabled }) => enabled), ...on];
  for (const { name, fingerprint, risk } of wanted) {
    const verb = own.find((one) => one.fingerprint === fingerprint);
    if (verb?.name !== name || verb.risk !== risk)
      return conflict('verb_changed', `"${name}" has changed since it was shown. Enable it again.`);
    if (on.includes(verb)) continue;
    const holder = isBuiltInVerb(name)
      ? 'playbus'
      : taken.find((one) => one.name === name)?.capability;
    if (holder !== undefined) {
      const remedy = 'Rename this one, give its capability a prefix, or enable only the others.';
      return conflict(
        'verb_name_taken',
        `The capability "${holder}" has a verb "${name}" too. ${remedy}`,
      );
    }
    on.push(verb);
    taken.push(verb);
  }
  return on.map(({ fingerprint }) => fingerprint);
}

export function disabling(capability: Installed, names?: string[]): string[] | Refusal {
  if (!names) return [];
  const kept = verbsIn(capability).filter(({ name, enabled }) => enabled && !names.includes(name));
  return unknownVerb(capability, names) ?? kept.map(({ fingerprint }) => fingerprint);
}
