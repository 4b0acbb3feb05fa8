import { Injectable, Logger, Optional } from '@nestjs/common';
import {
  type Declaration,
  fillDocument,
  type Moment,
  readAnswer,
  type Reading,
} from '@playbus/answers';
import type { JsonObject } from '@playbus/contracts';
import { Model, ModelFailure } from '@playbus/model';
import { DocumentFiles } from './document-files';
import { findFields, understandAnswer } from './understand';

interface Context extends Moment {
  /** From the last reading for this question: the fields of a document that are known so far. */
  partial?: JsonObject;
}

const MAX_CUSTOM_LENGTH = 10_000;

/** Reads every answer to a question. A secure one is never shown to the model. */
@Injectable()
export class AnswerReader {
  private readonly logger = new Logger(AnswerReader.name);

  constructor(
    private readonly files: DocumentFiles,
    @Optional() private readonly model?: Model,
  ) {}

  /** `answer` is typed text, or the bytes of an uploaded file. */
  async read(
    declaration: Declaration,
    answer: string | Buffer,
    context: Context,
  ): Promise<Reading> {
    const model = declaration.secure ? undefined : this.model;
    try {
      return await (typeof answer === 'string'
        ? this.readText(declaration, answer, context, model)
        : this.readFile(declaration, answer, context, model));
    } catch (cause) {
      if (!(cause instanceof ModelFailure)) throw cause;
      this.logger.warn(`An answer could not be read. ${cause.message}`);
      return { problem: `${cause.message} Try again.`, partial: context.partial };
    }
  }

  private async readText(
    declaration: Declaration,
    text: string,
    context: Context,
    model?: Model,
  ): Promise<Reading> {
    if (!model || declaration.type !== 'custom' || text.trim() === '') {
      return readAnswer(declaration, text, context);
    }
    if (text.length > MAX_CUSTOM_LENGTH) {
      return { problem: `That is too long. The limit is ${MAX_CUSTOM_LENGTH} characters.` };
    }
    const meant = await understandAnswer(model, declaration, text, context.question);
    return 'value' in meant ? readAnswer(declaration, String(meant.value), context) : meant;
  }

  private async readFile(
    declaration: Declaration,
    bytes: Buffer,
    context: Context,
    model?: Model,
  ): Promise<Reading> {
    const { type, fields = {} } = declaration;
    if (type !== 'document') return { problem: 'This question takes text, not a file.' };
    const extracted = await this.files.extract({ bytes, fields });
    if ('problem' in extracted) return { ...extracted, partial: context.partial };
    const { mentions, text } = extracted;
    const found = model && text ? await findFields(model, fields, text) : [];
    // What stands under a field's own label outranks the model, unless the field needs judgment.
    const labelled = [...mentions].filter(([name]) => fields[name]?.type !== 'custom');
    return fillDocument(declaration, new Map([...mentions, ...found, ...labelled]), context);
  }
}
