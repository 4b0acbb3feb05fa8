import { Injectable } from '@nestjs/common';
import { type Declaration, readAnswer } from '@playbus/answers';
import {
  type Action,
  answerPurpose,
  MASK,
  type Question,
  Refusal,
  type SealedAnswer,
  type User,
} from '@playbus/contracts';
import type { RunInput } from '@playbus/flow';
import { RunValues, Vault } from '@playbus/vault';
import { AnswerReader } from '../answers/answer-reader';
import { RunDriver } from '../driver/run-driver';
import type { LoadedRun } from '../driver/run-loader';
import { Runnables } from '../driver/runnables';
import { chooseQuestion, NOT_OPEN } from './choose-question';

type Taken = Pick<Extract<RunInput, { type: 'answer' }>, 'answer' | 'reading'>;

/** Opens an answer, reads it as its question's type, and gives the run what came of that. */
@Injectable()
export class AnswerTaker {
  constructor(
    private readonly vault: Vault,
    private readonly values: RunValues,
    private readonly reader: AnswerReader,
    private readonly runnables: Runnables,
    private readonly driver: RunDriver,
  ) {}

  async take(
    action: Action<SealedAnswer>,
    run: LoadedRun,
    user: User,
  ): Promise<Refusal | undefined> {
    const question = chooseQuestion(run.machine.questions(), user, action.args.questionId);
    if (question instanceof Refusal) return question;
    const taken = await this.read(action, run, question, user);
    const input: RunInput = { type: 'answer', step: question.id, ...taken };
    return (await this.driver.command(run, input, action.key)) ? undefined : NOT_OPEN;
  }

  private async read(
    { key, args }: Action<SealedAnswer>,
    run: LoadedRun,
    question: Question,
    { id: by, timezone }: User,
  ): Promise<Taken> {
    const text = this.vault.open(run.workspaceId, answerPurpose(run.id), args.sealed);
    const declaration = await this.declarationOf(run, question);
    const moment = { now: Date.now(), timezone };
    const partial = run.machine.partialAnswer(question.id);
    const context = { ...moment, partial, question: question.text };
    if (args.fileName !== undefined) {
      const reading = await this.reader.read(declaration, Buffer.from(text, 'base64'), context);
      return { answer: { by, text: args.fileName }, reading };
    }
    if (!question.secure) {
      return { answer: { by, text }, reading: await this.reader.read(declaration, text, context) };
    }
    // By rules alone, so that no model sees it. One that is refused is kept nowhere.
    const reading = readAnswer(declaration, text, moment);
    if ('problem' in reading) return { answer: { by, text: MASK }, reading };
    // A slot of its own, since another answer may win the race for the question.
    const slot = `${question.variable}:${key}`;
    await this.values.keep(run, slot, String(reading.value));
    return { answer: { by, text: MASK, slot }, reading: { value: MASK } };
  }

  private async declarationOf(run: LoadedRun, question: Question): Promise<Declaration> {
    const { variable, options } = question;
    if (variable === undefined) return { type: options ? 'choice' : 'any', options };
    const runnable = await this.runnables.load(run.workspaceId, run.header.target);
    const inputs = runnable instanceof Refusal ? [] : runnable.inputs;
    return inputs.find(({ name }) => name === variable) ?? { type: 'any' };
  }
}
