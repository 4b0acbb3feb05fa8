import { PlaybusClient } from '@playbus/client';

const CHOSEN = 'playbus.workspace';

/** The operator's choice: this tab's own, or else the last one made in any tab. */
const workspace = sessionStorage.getItem(CHOSEN) ?? localStorage.getItem(CHOSEN) ?? undefined;
if (workspace) sessionStorage.setItem(CHOSEN, workspace);

export const client = new PlaybusClient({ url: location.origin, workspace });

/** The API, as whoever is signed in. */
export function useClient(): PlaybusClient {
  return client;
}

/** Loads the console anew, so that nothing of another user or workspace stays in memory. */
export function reopen(path: string, workspaceId?: string): void {
  for (const storage of [sessionStorage, localStorage]) {
    if (workspaceId) storage.setItem(CHOSEN, workspaceId);
    else storage.removeItem(CHOSEN);
  }
  location.replace(path);
}
