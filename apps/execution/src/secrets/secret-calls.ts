import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  type HttpRequest,
  type HttpResponse,
  readSecrets,
  secretPurpose,
} from '@playbus/contracts';
import { CallFailed, HttpClient, listsHost } from '@playbus/outbound';
import { Unreadable, Vault } from '@playbus/vault';
import { copiesOf } from './copies';
import { escaped } from './escapes';
import { fillRequest } from './fill-request';
import { mask } from './mask';

interface OpenSecret {
  name: string;
  hosts: string[];
  value: string;
}

/** Throws unless every one of the secrets may go to this URL. */
function gatekeeper(secrets: OpenSecret[]): (url: URL) => void {
  let encrypted = false;
  return (url) => {
    const barred = secrets.find(({ hosts }) => !listsHost(hosts, url));
    if (barred) {
      throw new CallFailed(
        'secret_host_not_allowed',
        `The secret "${barred.name}" may go only to ${barred.hosts.join(', ')}, but this call leads to ${url.host}.`,
      );
    }
    if (encrypted && url.protocol !== 'https:') {
      throw new CallFailed(
        'bad_redirect',
        'A call with a secret is not redirected from https to http.',
      );
    }
    encrypted = url.protocol === 'https:';
  };
}

/** The only place where a secret is in the clear. Nothing that leaves it holds a copy. */
@Injectable()
export class SecretCalls {
  constructor(
    private readonly bus: Bus,
    private readonly vault: Vault,
    private readonly http: HttpClient,
  ) {}

  /** `HttpClient.call`, with the request's secrets put in, if it has any. */
  call(
    workspaceId: string,
    request: HttpRequest,
    key: string,
    timeoutMs: number,
  ): Promise<HttpResponse> {
    return request.secrets?.length
      ? this.callWithSecrets(workspaceId, request, key, timeoutMs)
      : this.http.call(request, key, timeoutMs);
  }

  private async callWithSecrets(
    workspaceId: string,
    request: HttpRequest,
    key: string,
    timeoutMs: number,
  ): Promise<HttpResponse> {
    const { secrets: uses = [] } = request;
    const secrets = await this.open(workspaceId, [...new Set(uses.map(({ name }) => name))]);
    const values = new Map(secrets.map(({ name, value }) => [name, value]));
    const filled = fillRequest(request, ({ name, escapes }) =>
      escaped(values.get(name) ?? '', escapes),
    );
    const copies = secrets.flatMap(({ name, value }) => {
      const own = uses.filter((use) => use.name === name);
      return copiesOf(
        value,
        own.map(({ escapes }) => escaped(value, escapes)),
      );
    });
    return this.http.call(filled, key, timeoutMs, {
      admit: gatekeeper(secrets),
      mask: (text) => mask(text, copies),
    });
  }

  private async open(workspaceId: string, names: string[]): Promise<OpenSecret[]> {
    const stored = await this.bus.expect(readSecrets, { workspaceId, names });
    return names.map((name) => {
      const remedy = `Set it with "playbus secret set ${name} --host <host>", then retry the run.`;
      const found = stored.find((secret) => secret.name === name);
      if (!found) throw new CallFailed('unknown_secret', `There is no secret "${name}". ${remedy}`);
      try {
        const value = this.vault.open(workspaceId, secretPurpose(name), found.sealed);
        return { name, hosts: found.hosts, value };
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
        throw new CallFailed(
          'unreadable_secret',
          `The secret "${name}" cannot be decrypted. ${remedy}`,
        );
      }
    });
  }
}
