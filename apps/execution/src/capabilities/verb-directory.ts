import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  readVerbs,
  type Risk,
  type VerbCall,
  VERBS_CHANGED,
  type VerbSpec,
} from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import { LoadCache } from '@playbus/service';
import { isBuiltInVerb, resolveCall } from '@playbus/steps';

/** How long a verb may stay in use after it was turned off, if the notice of that is lost. */
const KEPT_MS = 2000;

/** A verdict is kept under its key, and leave to read must not cover a verb that has come to write. */
export function actionKey(callKey: string, risk: Risk): string {
  return risk === 'read' ? derivedId('read', callKey) : callKey;
}

/** The verbs of the workspaces' capabilities. */
@Injectable()
export class VerbDirectory {
  private readonly specs = new LoadCache<VerbSpec | undefined>({
    max: 5000,
    ttl: KEPT_MS,
    keeps: (spec): boolean => spec?.enabled === true,
  });

  constructor(private readonly bus: Bus) {
    bus.onNotice(VERBS_CHANGED, () => this.specs.clear());
  }

  find(workspaceId: string, name: string): Promise<VerbSpec | undefined> {
    return this.specs.get(`${workspaceId} ${name}`, async () => {
      const [spec] = await this.bus.expect(readVerbs, { workspaceId, names: [name] });
      return spec;
    });
  }

  async resolve(workspaceId: string, call: VerbCall): Promise<ReturnType<typeof resolveCall>> {
    const spec = isBuiltInVerb(call.verb) ? undefined : await this.find(workspaceId, call.verb);
    return resolveCall(call, spec ? [spec] : [], Date.now());
  }
}
