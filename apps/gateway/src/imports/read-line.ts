import { isUtf8 } from 'node:buffer';
import {
  invalid,
  isJsonObject,
  type JsonObject,
  type Limits,
  nestsDeeperThan,
  parseJson,
  type PastEntity,
  type Problem,
  Refusal,
  WEBHOOK_RECEIVED,
} from '@playbus/contracts';
import { checkEventType } from '@playbus/triggers';
import {
  BooleanField,
  ObjectField,
  TextField,
  TextListField,
  TimeField,
  toInstant,
} from '../edge/dto';
import { readDto } from '../edge/validation';
import { EventDto } from '../events/event.dto';

/** How far the clock that wrote a file may be ahead of ours. */
const CLOCK_SKEW_MS = 60_000;

class EventLineDto extends EventDto {
  @TimeField() time!: string;
}

class EntityLineDto {
  @TextField({ optional: true, max: 300 }) id?: string;
  @TimeField({ optional: true }) time?: string;
  @ObjectField() entity!: JsonObject;
}

class PastEntityDto {
  @TextField({ optional: true }) id?: string;
  @TextField({ optional: true }) profileSlug?: string;
  @TextField({ optional: true, max: 800 }) title?: string;
  @TextField({ optional: true, min: 0, max: 1_000_000 }) description?: string;
  @ObjectField({ optional: true }) properties?: JsonObject;
  @TextListField('names', { optional: true }) removeProperties?: string[];
  @BooleanField({ optional: true }) deleted?: boolean;
}

export type Line =
  | Pick<EventLineDto, 'id' | 'time' | 'type' | 'subjectId' | 'data'>
  | { id?: string; time?: string; entity: Partial<PastEntity> };

function refuse(code: string, message: string): Refusal {
  return new Refusal('invalid', code, message);
}

/** A line with its fields in one order and its time in UTC; nothing for a blank one. */
export function readLine(
  bytes: Buffer | undefined,
  limits: Limits,
  now: number,
): Line | Refusal | undefined {
  if (!bytes) {
    const message = `The line is over the limit of ${limits.eventBytes} bytes (PLAYBUS_MAX_EVENT_BYTES).`;
    return refuse('line_too_large', message);
  }
  if (!isUtf8(bytes) || bytes.includes(0))
    return refuse('invalid_encoding', 'The line is not UTF-8 text. Save the file as UTF-8.');
  // This trims a byte order mark too.
  const text = bytes.toString().trim();
  if (!text) return undefined;
  const given = parseObject(text, limits);
  if (given instanceof Refusal) return given;
  if (typeof given.time === 'string') given.time = isoSpelling(given.time);
  const problems: Problem[] = [];
  const line = Object.hasOwn(given, 'entity')
    ? readEntity(given, problems)
    : readEvent(given, problems);
  if (problems.length > 0) return refuse(problems[0]?.code ?? '', summary(problems));
  line.time = toInstant(line.time);
  if (Date.parse(line.time ?? '') > now + CLOCK_SKEW_MS)
    return refuse('time_in_future', `time is ${line.time}, and only the past can be imported.`);
  return ('type' in line && checkType(line)) || line;
}

/** Databases and `strftime` write a space for the T, and an offset as +01 or +0100. */
function isoSpelling(time: string): string {
  const [, date, clock, hours, minutes = '00'] =
    /^([\d-]{10})[T ]([\d:.]+) ?(?:Z|([+-]\d\d):?(\d\d)?)$/.exec(time) ?? [];
  return date ? `${date}T${clock}${hours ? `${hours}:${minutes}` : 'Z'}` : time;
}

function checkType({ type, data = {} }: EventDto): Refusal | undefined {
  if (type === WEBHOOK_RECEIVED) {
    if (typeof data.source === 'string' && data.payload !== undefined) return undefined;
    return refuse(
      'missing_field',
      "A webhook's data needs source, the source's name, and payload.",
    );
  }
  const fault = checkEventType(type);
  if (!fault) return undefined;
  const advice = 'The past of an entity is imported as lines such as {"time": …, "entity": {…}}.';
  return refuse('invalid_event_type', type.startsWith('entity.') ? advice : fault);
}

function summary(problems: Problem[]): string {
  const hinted = problems.map((problem) => ({
    ...problem,
    message: [problem.message, problem.hint].filter(Boolean).join(' '),
  }));
  return invalid('', hinted).message;
}

function parseObject(text: string, { nesting }: Limits): JsonObject | Refusal {
  const advice = /}\r+{/.test(text)
    ? 'Its lines end with CR alone. Save the file with LF or CRLF.'
    : 'JSON Lines has one whole object on each line.';
  const tooDeep = `The line nests more than ${nesting} levels deep (PLAYBUS_MAX_NESTING).`;
  try {
    const given = parseJson(text);
    if (!isJsonObject(given)) return refuse('invalid_type', `The line is no object. ${advice}`);
    const levels = nesting + (Object.hasOwn(given, 'entity') ? 2 : 1);
    return nestsDeeperThan(given, levels) ? refuse('nested_too_deep', tooDeep) : given;
  } catch (error) {
    if (error instanceof RangeError) return refuse('nested_too_deep', tooDeep);
    return refuse('invalid_json', `The line is not JSON: ${(error as Error).message}. ${advice}`);
  }
}

function readEvent(given: JsonObject, problems: Problem[]): Line {
  const { id, time, type, subjectId, data = {} } = readDto(EventLineDto, given, problems);
  return { id, time, type, subjectId, data };
}

function readEntity(given: JsonObject, problems: Problem[]): Line {
  const line = readDto(EntityLineDto, given, problems);
  const { id, profileSlug, title, description, properties, removeProperties, deleted } =
    problems.length > 0
      ? new PastEntityDto()
      : readDto(PastEntityDto, line.entity, problems, ['entity']);
  const entity = { id, profileSlug, title, description, properties, removeProperties, deleted };
  return { id: line.id, time: line.time, entity };
}
