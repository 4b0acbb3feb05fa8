import { didYouMean, OWN_SUBJECTS } from '@playbus/contracts';
import { kindKey } from '@playbus/expressions';
import { INTERIM_PHASES, WILDCARD } from './pattern';

const PHASES = ['completed', ...INTERIM_PHASES];
const ENTITY_ACTIONS = ['create', 'update', 'delete'];

function nearest(word: string, candidates: readonly string[]): string | undefined {
  return candidates.find((candidate) => didYouMean(word, [candidate]) !== undefined);
}

function ownSubject([first = '', ...rest]: string[]): string | undefined {
  const key = kindKey(first);
  if (OWN_SUBJECTS.includes(key)) {
    // "runs.nightly" may well be an outside service's event, but "entities.*" hardly is.
    const isOurs = key === first.toLowerCase() || key === 'entity';
    return isOurs || PHASES.includes(rest.at(-1) ?? '') ? key : undefined;
  }
  return ENTITY_ACTIONS.includes(rest[0] ?? '') ? nearest(first, ['entity']) : undefined;
}

function entityAction(action: string): string {
  const lowered = action.toLowerCase();
  const meant = ENTITY_ACTIONS.find((known) => lowered.startsWith(known));
  return meant ?? nearest(action, ENTITY_ACTIONS) ?? lowered;
}

/** The pattern for Playbus's own events that this one was probably meant to be. */
export function nearMiss(pattern: string): string | undefined {
  const segments = pattern.split('.');
  const subject = ownSubject(segments);
  if (!subject) return undefined;
  const [, action = WILDCARD, phase] = segments;
  const meant = [subject, subject === 'entity' ? entityAction(action) : action.toLowerCase()];
  if (phase === undefined) {
    if (action !== WILDCARD) meant.push('completed');
  } else {
    const isKnown = phase === WILDCARD || PHASES.includes(phase);
    meant.push(isKnown ? phase : (nearest(phase, PHASES) ?? 'completed'));
  }
  return meant.join('.') === pattern ? undefined : meant.join('.');
}
