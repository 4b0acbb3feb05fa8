import { callHttp, callVerb } from '@playbus/contracts';
import type { Effect } from '@playbus/flow';
import type { LoadedRun } from './run-loader';

const ORIGIN = /^\w{1,5}:\/\/(?:[^/?#]*@)?([^/?#]{0,260})/;

/** What an effect waits for: a host, a capability's verb, or one of our own verbs. */
export function endpointOf({ verb, args }: Pick<Effect, 'verb' | 'args'>): string {
  if (verb.name === callHttp.name) return ORIGIN.exec(String(args.url))?.[1] ?? verb.name;
  return verb.name === callVerb.name ? String(args.verb).slice(0, 64) : verb.name;
}

/** The calls of one definition to one endpoint form a line. */
export function lineOf({ workspaceId, header }: LoadedRun, effect: Effect): string {
  return `${workspaceId} ${header.target.id} ${endpointOf(effect)}`;
}

/** The names of what a line's calls count against: its workspace, its definition, its endpoint. */
export function sharesOf(line: string): [string, string, string] {
  const [workspaceId = '', definitionId = '', ...endpoint] = line.split(' ');
  return [workspaceId, `${workspaceId} ${definitionId}`, ` ${endpoint.join(' ')}`];
}
