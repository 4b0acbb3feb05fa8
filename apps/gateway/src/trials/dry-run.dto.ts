import type { JsonObject } from '@playbus/contracts';
import { IsArray, IsString } from 'class-validator';
import {
  BooleanField,
  Field,
  ObjectField,
  TextField,
  TextListField,
  TimeField,
  WorkspaceDto,
} from '../edge/dto';

function about(description: string): { optional: true; description: string } {
  return { optional: true, description };
}

export class DryRunDto extends WorkspaceDto {
  @Field({ type: String }, IsString(), about("A file's text."))
  source?: string;

  @TextField({ ...about("The file's name: the default `name`."), max: 4096 })
  fileName?: string;

  @TextField(about("Which of the file's definitions, if it has several."))
  name?: string;

  @TextField(about('An id, slug or name, in place of `source`.'))
  playbookId?: string;

  @TextField(about('An id or a name, in place of `source`.'))
  automationId?: string;

  @ObjectField(about('`{type, subjectId?, data?}`, which is put to its triggers.'))
  event?: JsonObject;

  @ObjectField(about('`{on, id, set?}`: a record is created, updated or deleted.'))
  change?: JsonObject;

  @ObjectField(about('`{source, event?, body?}`: a delivery.'))
  webhook?: JsonObject;

  @BooleanField(about('Its schedule fires.'))
  tick?: boolean;

  @ObjectField(about('What a run that is started by hand reads as `trigger.payload`.'))
  payload?: JsonObject;

  @ObjectField({ optional: true })
  params?: JsonObject;

  @TextField(about('The entity that the run is about.'))
  subjectId?: string;

  @TextListField('ids', about('What the flow reads as `context.selected_ids`.'))
  selectedIds?: string[];

  @Field({ type: [Object] }, IsArray(), about("The only records. Default: the workspace's."))
  entities?: unknown[];

  @ObjectField(about("Laid over the workspace's."))
  constants?: JsonObject;

  @ObjectField(about('What the flow reads as `automation.state`.'))
  state?: JsonObject;

  @ObjectField(about('By variable or step id.'))
  answers?: JsonObject;

  @ObjectField(about('By step id: `{output?, error?, rejected?, event?}`, or a list of those.'))
  mocks?: JsonObject;

  @TimeField(about('When it starts.'))
  now?: string;
}
