import { parseJson, stringifyJson } from '@playbus/contracts';
import { useEffect, useState } from 'react';
import { useMe } from '../../session/me';
import { begin, type History } from './history';
import { type Runnable, withStatus } from './stored';

/** A saved version's text. */
export interface Base {
  version: number;
  text: string;
}

export interface Text {
  history: History;
  /** What the edits started from. */
  base: Base;
  isDirty: boolean;
  change(step: (history: History) => History): void;
  rebase(base: Base): void;
  /** Gives up the edits for the latest version. */
  discard(): void;
}

/** The editor's one state. Unsaved edits are kept for the tab, so they outlast a visit elsewhere. */
export function useText(definition: Runnable, latest: Base): Text {
  const key = `playbus.unsaved.${useMe().user.id}.${definition.id}`;
  const [kept] = useState(() => parseJson(sessionStorage.getItem(key) ?? 'null') as Base | null);
  const [base, rebase] = useState({ ...latest, version: kept?.version ?? latest.version });
  const [history, change] = useState(() =>
    kept
      ? { ...begin(withStatus(kept.text, definition)), past: [latest.text] }
      : begin(latest.text),
  );
  const isDirty = history.text !== base.text;
  const discard = (): void => {
    sessionStorage.removeItem(key);
    rebase(latest);
    change(() => begin(latest.text));
  };

  useEffect(() => {
    if (latest.version <= base.version) return;
    if (history.text === latest.text) rebase(latest);
    else if (!isDirty) discard();
  }, [latest.version, base.version, isDirty]);

  useEffect(() => {
    const follow = (text: string): string => withStatus(text, definition);
    rebase((old) => ({ ...old, text: follow(old.text) }));
    change(({ past, text, future }) => ({
      past: past.map(follow),
      text: follow(text),
      future: future.map(follow),
    }));
  }, [definition.status]);

  useEffect(() => {
    sessionStorage.removeItem(key);
    try {
      if (isDirty) sessionStorage.setItem(key, stringifyJson({ ...base, text: history.text }));
    } catch {
      // The storage is full, which must not stop the editing.
    }
  }, [key, isDirty, base, history.text]);

  return { history, base, isDirty, change, rebase, discard };
}
