import { Injectable } from '@nestjs/common';
import {
  DEFAULT_LIMITS,
  hasErrors,
  invalid,
  isJsonObject,
  type JsonObject,
  MASK,
  secretPurpose,
  setSecret,
} from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import { checkDefinition, nameKey, plainCredentials, splitFields } from '@playbus/flow';
import { Vault } from '@playbus/vault';
import { Refused } from '../edge/errors';
import type { Caller } from '../edge/route';
import { Services } from '../edge/services';

/** Finqu's format writes an MCP server's credential out. For an admin, it is moved to the vault. */
@Injectable()
export class WrittenCredentials {
  constructor(
    private readonly services: Services,
    private readonly vault: Vault,
  ) {}

  /** The fields with a secret's name in place of the credential. What cannot be moved is left for the save to refuse. */
  async moved(caller: Caller, fields: JsonObject): Promise<JsonObject> {
    const { workspaceId, role, actor } = caller;
    const { auth_config: config, auth_type: type, name: title, url } = fields;
    const key = type === 'oauth2' ? 'client_secret' : 'token';
    const value = isJsonObject(config) && plainCredentials(fields).length === 1 && config[key];
    if (!value || typeof value !== 'string' || typeof title !== 'string') return fields;
    if (role !== 'admin' || !caller.scopes.includes('admin') || actor.agentId) return fields;
    if (plainCredentials({ auth_config: { [key]: value } }).length === 0) return fields;
    const stem = nameKey(title).replace(/\W+/g, '-').slice(0, 40);
    const name = `mcp-${stem}-${derivedId('credential', nameKey(title)).slice(0, 8)}`;
    const kept = { ...fields, auth_config: { ...config, [key]: `{{ secrets.${name} }}` } };
    const { document } = splitFields('capability', kept);
    const { problems } = checkDefinition('capability', document, DEFAULT_LIMITS);
    if (hasErrors(problems)) throw new Refused(invalid('invalid_definition', problems));
    const addresses = [url, type === 'oauth2' ? config.token_url : url] as string[];
    const shown = { name, hosts: [...new Set(addresses.map((address) => new URL(address).host))] };
    const sealed = this.vault.seal(workspaceId, secretPurpose(name), value);
    // An action of its own, so it does not take the request's key.
    const setter = { ...caller, requestKey: undefined };
    await this.services.perform(setter, setSecret, { ...shown, sealed }, { ...shown, value: MASK });
    return kept;
  }
}
