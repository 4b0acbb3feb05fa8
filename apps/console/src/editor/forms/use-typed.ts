import { type Json, sameJson } from '@playbus/contracts';
import { useState } from 'react';

type Value = Json | undefined;

/** Shows what was typed for as long as the value is the one that came of it. */
export function useTyped(
  value: Value,
  print: (value: Value) => string,
): [text: string, type: (text: string, value: Value) => void] {
  const [typed, setTyped] = useState<{ text: string; value: Value }>();
  const holds = typed && sameJson(typed.value ?? null, value ?? null);
  return [holds ? typed.text : print(value), (text, read): void => setTyped({ text, value: read })];
}
