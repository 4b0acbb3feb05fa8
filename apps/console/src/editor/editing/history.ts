const DEPTH = 200;
const PAUSE_MS = 1000;

export interface History {
  past: string[];
  text: string;
  future: string[];
  /** What was last typed into, and when. */
  typing?: Typing;
}

export interface Typing {
  field: string;
  time: number;
}

export function begin(text: string): History {
  return { past: [], text, future: [] };
}

/** Typing into one field without a pause is one change. */
export function record(history: History, text: string, typing?: Typing): History {
  const { past, typing: last } = history;
  if (text === history.text) return history;
  const goesOn = typing && last?.field === typing.field && typing.time - last.time < PAUSE_MS;
  return { past: goesOn ? past : [...past, history.text].slice(-DEPTH), text, future: [], typing };
}

export function undo(history: History): History {
  const { past, text, future } = history;
  const last = past.at(-1);
  return last === undefined
    ? history
    : { past: past.slice(0, -1), text: last, future: [text, ...future] };
}

export function redo(history: History): History {
  const [next, ...future] = history.future;
  return next === undefined
    ? history
    : { past: [...history.past, history.text], text: next, future };
}
