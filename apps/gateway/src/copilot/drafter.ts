import { Injectable } from '@nestjs/common';
import {
  type CopilotDraft,
  type Definition,
  type DraftWish,
  invalid,
  type Problem,
  Refusal,
  stringifyJson,
  type VersionContent,
} from '@playbus/contracts';
import { checkSize, writeDefinitionFile } from '@playbus/flow';
import { Settings } from '@playbus/service';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { Refused, unlessRefused } from '../edge/errors';
import type { CallerApi } from '../mcp/own-api';
import { CopilotModel } from './copilot-model';
import { draftPrompt, type DraftReply } from './draft-prompt';
import { type Base, fault, reviewDraft, reviewTest } from './review';
import { locateTarget } from './target';
import { applyEdits, withPlainBreaks } from './text-edits';
import { WorkspaceFacts } from './workspace-facts';

const ATTEMPTS = 3;
/** For all attempts together. The client gives up after two minutes. */
const BUDGET_MS = 110_000;
const MAX_OUTPUT_TOKENS = 8192;
const MOST_PROBLEMS = 20;

interface Verdict {
  /** Set if the reply has no error. */
  offer?: Omit<CopilotDraft, 'attempts' | 'usage'>;
  /** What the model is asked to mend. */
  faults: Problem[];
}

/** Has the model write or edit a definition, and mend it until it validates and passes Check. */
@Injectable()
export class Drafter {
  constructor(
    private readonly model: CopilotModel,
    private readonly facts: WorkspaceFacts,
    private readonly settings: Settings,
  ) {}

  async draft(api: CallerApi, workspaceId: string, wish: DraftWish): Promise<CopilotDraft> {
    this.model.require();
    const deadline = Date.now() + BUDGET_MS;
    const base = await readBase(api, wish);
    unlessRefused(checkSize([base.source ?? ''], this.settings.limits));
    const prompt = draftPrompt(base.source);
    const input = {
      workspace: await this.facts.read(workspaceId),
      playbook: base.source && withPlainBreaks(base.source),
      instruction: wish.instruction,
    };
    const usage = { inputTokens: 0, outputTokens: 0 };
    const attempt = async (rejected?: object): Promise<Verdict & { reply: DraftReply }> => {
      const answer = await this.model.json({
        ...prompt,
        input: stringifyJson({ ...input, rejected }),
        maxOutputTokens: MAX_OUTPUT_TOKENS,
        timeoutMs: Math.max(1, deadline - Date.now()),
      });
      usage.inputTokens += answer.usage.inputTokens;
      usage.outputTokens += answer.usage.outputTokens;
      const reply = answer.value as unknown as DraftReply;
      return { ...(await this.judge(api, workspaceId, base, reply)), reply };
    };
    let last = await attempt();
    for (let attempts = 1; ; attempts++) {
      const { offer, faults, reply } = last;
      if (offer && (faults.length === 0 || attempts > 1)) return { ...offer, attempts, usage };
      if (attempts === ATTEMPTS) throw new Refused(gaveUp(faults));
      const mending = attempt({ reply, problems: faults.slice(0, MOST_PROBLEMS) });
      // A flaw that is no error gets one chance to be mended, and the draft stands if that fails.
      if (offer) {
        const mended = await mending.catch(unlessBug);
        return { ...(mended?.offer ?? offer), attempts: attempts + 1, usage };
      }
      last = await mending;
    }
  }

  private async judge(
    api: CallerApi,
    workspaceId: string,
    base: Base,
    reply: DraftReply,
  ): Promise<Verdict> {
    const { summary, edits } = reply;
    const edited = edits?.length ? applyEdits(base.source ?? '', edits) : { text: reply.source };
    if ('fault' in edited) return { faults: [fault('edit_does_not_apply', edited.fault)] };
    const source = edited.text;
    if (!source || source === base.source) {
      const message = `The copilot made no draft. It says: ${summary}`;
      throw new Refused(new Refusal('invalid', 'copilot_declined', message));
    }
    const { name, problems, check } = await reviewDraft(
      api,
      workspaceId,
      source,
      base,
      this.settings.limits,
    );
    if (!check) return { faults: problems };
    const test = reviewTest(source, reply.testRun ?? {}, this.settings.limits);
    const faults = problems.filter(({ code }) => code === 'comment_removed');
    if (test instanceof Refusal && reply.testRun)
      faults.push(fault('invalid_test_run', `testRun: ${test.message}`));
    const testRun = test instanceof Refusal || !reply.testRun ? null : test;
    const difference = createTwoFilesPatch(
      'before',
      'after',
      base.source ?? '',
      source,
      undefined,
      undefined,
      { context: 3, headerOptions: FILE_HEADERS_ONLY },
    );
    return {
      offer: { ...base, name, summary, source, difference, problems, check, testRun },
      faults,
    };
  }
}

async function readBase(api: CallerApi, wish: DraftWish): Promise<Base> {
  const given = wish.source?.trim() ? wish.source : undefined;
  const target = locateTarget(wish);
  if (!target) return { source: given };
  const { kind, path } = target;
  const { id, version, status } = await api.get<Definition>(path);
  const base = { [`${kind}Id`]: id, version };
  if (given) return { ...base, source: given };
  const { document, source: saved } = await api.get<VersionContent>(
    `/${kind}s/${id}/versions/${version}`,
  );
  // The text says its present status, if any, so that an edit never undoes a pause.
  const source = saved && saved.replace(/^(status: +)\w+/m, `$1${status}`);
  const file = writeDefinitionFile({ kind, document, source, status, defaultStatus: status });
  return { ...base, source: file.source };
}

function unlessBug(error: unknown): undefined {
  if (!(error instanceof Refused)) throw error;
}

function gaveUp(problems: Problem[]): Refusal {
  const { message } = invalid('draft_has_errors', problems);
  const advice = `The copilot's draft still had errors after ${ATTEMPTS} attempts, so it is not offered.`;
  return new Refusal('invalid', 'draft_has_errors', `${advice} ${message}`, problems);
}
