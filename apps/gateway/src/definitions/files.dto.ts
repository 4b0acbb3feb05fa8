import { invalidField, type Problem, type SourceFile } from '@playbus/contracts';
import { IsArray, IsString } from 'class-validator';
import { BooleanField, Field, TextField, WorkspaceDto } from '../edge/dto';
import { Refused } from '../edge/errors';
import { readDto, refuseProblems } from '../edge/validation';

const NAME = { optional: true, max: 4096, description: "The file's name: the default `name`." };

class FileDto {
  @TextField(NAME)
  name?: string;

  @Field({ type: String }, IsString())
  source!: string;
}

export class FilesDto extends WorkspaceDto {
  @Field({ type: String }, IsString(), { optional: true, description: "A file's text." })
  source?: string;

  @TextField(NAME)
  fileName?: string;

  @Field({ type: [FileDto] }, IsArray(), {
    optional: true,
    description: 'Several files, in any order, in place of `source`.',
  })
  files?: unknown[];
}

export class ApplyDto extends FilesDto {
  @BooleanField({
    optional: true,
    description: 'Writes nothing, and lists the `changes` of each update.',
  })
  dryRun?: boolean;
}

export function readFiles({ source, fileName, files }: FilesDto): SourceFile[] {
  if (source !== undefined && !files) return [{ name: fileName, source }];
  if (source !== undefined || !files) {
    throw new Refused(invalidField('source', 'invalid_request', 'Send either source or files.'));
  }
  const problems: Problem[] = [];
  const read = files.map((file, index) => readDto(FileDto, file, problems, ['files', index]));
  refuseProblems(problems);
  return read;
}
