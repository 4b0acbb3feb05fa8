import type {
  DefinitionKind,
  JsonObject,
  Problem,
  Simulated,
  SimulationMocks,
  Target,
} from '@playbus/contracts';

/** One version of the definition, as it is to be simulated. */
export interface Variant {
  definition: Simulated;
  target: Target;
  document: JsonObject;
  /** The rest of its file, which comes before what the workspace has under the same names. */
  siblings: { kind: DefinitionKind; document: JsonObject }[];
}

/** All that a replica needs to run a simulation, or to run it again. */
export interface Plan {
  variant: Variant;
  /** The version to compare with. */
  baseline?: Variant;
  days: number;
  since: string;
  until: string;
  timezone: string;
  /** Whom a personal definition runs for. */
  userIds: string[];
  mocks: SimulationMocks;
  problems: Problem[];
}
