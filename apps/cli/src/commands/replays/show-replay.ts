import { counted, type Replay } from '@playbus/contracts';
import { status } from '../../output/format';
import { print, printTable } from '../../output/print';

export function soFar(replay: Replay): string {
  const { mode, subject, events, ticks, matched, missed, started, published } = replay;
  const seen = [counted(events, 'event'), ...(ticks > 0 ? [counted(ticks, 'tick')] : [])].join(
    ', ',
  );
  if (subject)
    return `${seen}, ${mode === 'dry' ? `${matched} to publish` : `${published} published`}`;
  return `${seen}, ${matched} matched, ${missed} missed, ${started} started`;
}

function whatToTry({ events, subject }: Replay): string {
  const widen = 'Try an earlier --since, or compare --type with "playbus events list".';
  if (subject) return `Nothing matched. ${widen}`;
  const enable = 'Only active triggers match, so first enable what is paused or a draft.';
  return events === 0
    ? `The period has no such event. ${widen} ${enable}`
    : `Nothing matched. ${enable} "playbus events why <id>" explains one event.`;
}

export function showReplay(replay: Replay): void {
  const { mode, subject, targets, matched, missed, stopped, needBackfill, error } = replay;
  if (targets.length > 0) {
    printTable(targets, {
      target: ({ name }) => name,
      matched: (target) => String(target.matched),
      missed: (target) => String(target.missed),
      started: (target) => String(target.started),
    });
    print();
  }
  print(status(replay.status), `: ${soFar(replay)}.`, error ? ` ${error}` : '');
  if (subject) print(`Subject: ${subject}`);
  if (stopped > 0)
    print(`A limit on chains, or a flow-control key, stopped ${counted(stopped, 'run')} again.`);
  if (needBackfill > 0)
    print(`--backfill would add ${needBackfill}: imported, or from before the trigger existed.`);
  if (replay.status === 'completed' && matched + needBackfill === 0) print(whatToTry(replay));
  if (mode !== 'dry' || matched === 0) return;
  if (subject) print('This was a dry replay. --mode all publishes them.');
  else {
    const runs = counted(missed, 'run');
    print(`This was a dry replay. --mode missed would start ${runs}, and --mode all ${matched}.`);
  }
}
