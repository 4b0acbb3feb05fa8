import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  type Action,
  type HttpRequest,
  type HttpResponse,
  readSecrets,
  secretPurpose,
} from '@playbus/contracts';
import { CallFailed, type Discretion, HttpClient, listsHost } from '@playbus/outbound';
import { tracer } from '@playbus/telemetry';
import { RunValues, Unreadable, Vault } from '@playbus/vault';
import { traceCall } from '../monitoring/watch-step';
import { copiesOf } from './copies';
import { escaped } from './escapes';
import { fillRequest } from './fill-request';
import { mask } from './mask';

interface OpenSecret {
  name: string;
  /** Absent for a secure variable. */
  hosts?: string[];
  value: string;
}

/** Throws unless every one of the secrets may go to this URL. `home` is the step's own URL. */
function gatekeeper(secrets: OpenSecret[], home: URL | null): (url: URL) => void {
  let encrypted = home?.protocol === 'https:' && secrets.some(({ hosts }) => !hosts);
  return (url) => {
    const barred = secrets.find(({ hosts }) =>
      hosts ? !listsHost(hosts, url) : url.host !== home?.host,
    );
    if (barred) {
      throw new CallFailed(
        'secret_host_not_allowed',
        `The secret "${barred.name}" may go only to ${barred.hosts?.join(', ') ?? home?.host}, but this call leads to ${url.host}.`,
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

/** Where secrets are opened. Nothing that a call gives back holds a copy. */
@Injectable()
export class SecretCalls {
  constructor(
    private readonly bus: Bus,
    private readonly vault: Vault,
    private readonly http: HttpClient,
    private readonly values: RunValues,
  ) {}

  /**
   * `HttpClient.call`, with the request's secrets put in, if it has any. `planned` is the request
   * before any approver's edit.
   */
  call(
    action: Action<HttpRequest>,
    planned: HttpRequest,
    timeoutMs: number,
  ): Promise<HttpResponse> {
    const send = (sent: Action<HttpRequest>): Promise<HttpResponse> =>
      sent.args.secrets?.length
        ? this.callWithSecrets(sent, planned, timeoutMs)
        : this.http.call(sent.args, sent.key, timeoutMs);
    const active = tracer();
    return active ? traceCall(active, action, send) : send(action);
  }

  /** For a protocol that is more than one request. `derived` is what the secret has bought. */
  async lend(
    workspaceId: string,
    name: string,
  ): Promise<{ value: string; guard(derived?: string): Discretion }> {
    const secrets = await this.open(workspaceId, [name]);
    const { value } = secrets[0] as OpenSecret;
    const guard = (derived?: string): Discretion => {
      const copies = [value, ...(derived ? [derived] : [])].flatMap((one) =>
        copiesOf(one, [encodeURIComponent(one)]),
      );
      return { admit: gatekeeper(secrets, null), mask: (text) => mask(text, copies) };
    };
    return { value, guard };
  }

  private async callWithSecrets(
    action: Action<HttpRequest>,
    planned: HttpRequest,
    timeoutMs: number,
  ): Promise<HttpResponse> {
    const { workspaceId, key, args: request } = action;
    const { secrets: uses = [] } = request;
    const named = new Set(uses.filter(({ slot }) => !slot).map(({ name }) => name));
    const secrets = [
      ...(named.size > 0 ? await this.open(workspaceId, [...named]) : []),
      ...(await this.openVariables(action, planned)),
    ];
    const values = new Map(secrets.map(({ name, value }) => [name, value]));
    const fill = (masked: HttpRequest): HttpRequest =>
      fillRequest(masked, ({ name, escapes }) => escaped(values.get(name) ?? '', escapes));
    const filled = fill(request);
    const copies = secrets.flatMap(({ name, value }) => {
      const own = uses.filter((use) => use.name === name);
      return copiesOf(
        value,
        own.map(({ escapes }) => escaped(value, escapes)),
      );
    });
    return this.http.call(filled, key, timeoutMs, {
      admit: gatekeeper(secrets, URL.parse(fill(planned).url)),
      mask: (text) => mask(text, copies),
    });
  }

  /** Only those that the step itself named, whatever an edit has made of the request. */
  private async openVariables(
    { workspaceId, cause }: Action<HttpRequest>,
    { secrets = [] }: HttpRequest,
  ): Promise<OpenSecret[]> {
    const slots = new Map(secrets.flatMap(({ name, slot }) => (slot ? [[name, slot]] : [])));
    return Promise.all(
      [...slots].map(async ([name, slot]) => {
        const value = cause && (await this.values.open({ workspaceId, id: cause.runId }, slot));
        if (value !== undefined) return { name, value };
        throw new CallFailed('unreadable_secret', `The value of ${name} is lost. Start a new run.`);
      }),
    );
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
