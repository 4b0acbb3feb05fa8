import type { Problem } from '@playbus/contracts';
import { createContext, type ReactNode, useContext } from 'react';
import type { Arrow } from '../flow/drawing';
import type { Outline, Step } from '../flow/outline';
import type { Visits } from './lit-path';

/** What the boxes and arrows show beside the flow itself, and what can be done with them. */
export interface Scene {
  outline: Outline;
  selected?: string;
  onSelect?(stepId: string): void;
  /** Those of a run, whose path is then lit. */
  visits?: Visits;
  problems?: ReadonlyMap<string, Problem[]>;
  start?: { label: string; onClick(): void };
  /** Goes on an arrow, beside its label. */
  toolsOf?(arrow: Arrow): ReactNode;
  onConnect?(like: Arrow, to: Step): void;
}

export const SceneContext = createContext<Scene | undefined>(undefined);

export function useScene(): Scene {
  return useContext(SceneContext) as Scene;
}
