// Who a personal automation or playbook runs for.
import { defineRequest, defineVerb } from '../request';
import type { DefinitionReference } from './authoring';
import type { RunnableKind } from './definitions';

export interface OptIns {
  /** Of the definition. */
  id: string;
  name: string;
  personal: boolean;
  /** Whether the caller has opted in. */
  optedIn: boolean;
  /** Everyone who has, for an admin who reads it. */
  userIds?: string[];
}

export interface OptInWish {
  kind: RunnableKind;
  reference: string;
  optedIn: boolean;
}

/** For the actor's own user, and only with a person's key. */
export const setOptIn = defineVerb<OptInWish, OptIns>('definitions', 'opt_in.set', 'write');

export interface OptInsQuery extends DefinitionReference {
  userId?: string;
  all: boolean;
}

export const readOptIns = defineRequest<OptInsQuery, OptIns>('definitions', 'opt_in.read');
