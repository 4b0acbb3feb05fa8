// What the model is told of the playbook language. The lists come from the schemas that validate.
import { isJsonObject, type Json, type JsonObject } from '@playbus/contracts';
import { bodySchema, type CatalogEntry, describeLanguage, stepCatalog } from '@playbus/flow';

const EXAMPLE = `name: Replace a lost badge
description: Takes a report of a lost badge, and has a new one made.
variables:
  staff_email: { type: email }
  urgent: { type: boolean }
steps:
  - ask: What is your work email?
    into: staff_email
  - id: holder
    tool: query_collection
    collection: employees
    filter: 'email = \${staff_email}'
    limit: 1
  - if: steps.holder.count = 0
    then:
      - end: Nobody here has the address \${staff_email}.
  - ask: Do you need it today?
    into: urgent
  - if: urgent
    then:
      - approve: Make a badge today for {{ steps.holder.employee.title }}?
  - tool: create_task
    title: New badge for {{ steps.holder.employee.title }}
  - end: Your badge has been ordered.
`;

const RULES = `- An action is \`tool: <step or verb>\`, with its fields beside it. A step with a key of its own is written with that key.
- Control: \`if:\` with \`then\`, \`elif\` (a list of if and then) and \`else\`; \`each: <list>\` with \`as\` and \`do\`; \`set: {name: value}\`; \`goto: <id>\`; \`wait: 2h\`; \`end: <message>\`; \`fail: <reason>\`.
- Any step may have an \`id\`. Later steps read its output as steps.<id>.<field>. The entity of a trigger is trigger.record, and an event's data is trigger.payload.data.
- In text, \${variable} and {{ expression }} are filled in. Quote a YAML value that starts with {{ or holds ": " or " #". A missing value fails the step, unless it has \`| default: 'x'\`.
- Conditions and filters: = != < <= > >= AND OR NOT IN LIKE, IS NULL, arithmetic, now, today, 7_days, days_since_<field>. Text is in single quotes, and a bare word is a name. There are no functions and no ternary.
- Pipes: default, uppercase, lowercase, trim, length, join, sum, round, number, currency: 'EUR', date: 'yyyy-MM-dd', filter: item.x > 1, map: item.x.
- After a query of "orders", steps.<id>.orders is the list. A tool step that reads steps.<id>.order runs once for each record; after \`limit: 1\`, any step may read it.
- For a cc that only some records get, filter a list: cc: "{{ ['lead@example.com'] | filter: steps.<id>.order.total > 900 }}".
- Declare each variable. Ask for it before it is read, or make it required. Mark PINs and passwords \`secure: true\`. A credential is {{ secrets.<name> }}, never text.
- A playbook that asks questions ends each path with a message. One with no trigger is started by hand.
- Send to people outside through draft_for_approval, unless told otherwise.`;

export function languageReference(): string {
  const { properties } = bodySchema('playbook') as { properties: JsonObject };
  const { variables, guardrails, templates, params, stages, criteria } = properties;
  const parts = Object.entries({ variables, guardrails, templates, params, stages, criteria });
  const steps = stepCatalog().filter(({ shapes }) => shapes.includes('sequence'));
  return [
    `# Playbooks\nA playbook is a YAML file, such as:\n${EXAMPLE}\n${RULES}`,
    `# Its keys\n${Object.keys(properties).join(', ')}`,
    parts.map(([key, schema]) => `${key}: ${outline(schema ?? {})}`).join('\n'),
    '# Triggers, under `trigger` or as a list under `triggers`',
    Object.values(describeLanguage().triggerTypes)
      .map(({ schema }) => `- ${outline(schema)} ${String(schema.description ?? '')}`)
      .join('\n'),
    '# Steps (* is required)',
    ...steps.map(describeStep),
  ].join('\n\n');
}

const GRAPH_RULES = `In place of \`steps\`, a definition may have a \`flowDefinition\` with \`nodes\` and \`edges\`. Keep the shape that it has.
- A node is {id, type, data}. Its \`type\` is the name of a step, and \`data\` holds that step's fields. A node of the type output has data: {outputType: <step>, config: <fields>}.
- An edge is {source, target, sourceHandle}. A run starts at the trigger node, and every other node needs an edge into it.
- Handles: yes and no out of a condition; each case's value and default out of a switch; body and done out of a loop; error out of any step. Otherwise leave it out.
- An automation's trigger may be \`triggerType\` with \`triggerConfig\`, such as event with {eventPattern, filters}, or cron with {expression}. If it has a metadata.dataContract, keep that true of its nodes.`;

/** What an edit of a graph needs beside `languageReference`. */
export function graphReference(): string {
  const steps = stepCatalog().filter(({ shapes }) => shapes.includes('graph'));
  const respelt = steps.flatMap(({ keyword, type }) => (keyword ? `${keyword}: is ${type}` : []));
  return [
    `# Graphs\n${GRAPH_RULES}\n- As types: ${respelt.join('; ')}.`,
    ...steps
      .filter(({ shapes }) => !shapes.includes('sequence'))
      .map((step) => describeStep(step).replace('tool:', 'type:')),
  ].join('\n\n');
}

function describeStep({ type, keyword, summary, fields, output }: CatalogEntry): string {
  return [
    `${keyword ? `${keyword}:` : `tool: ${type}`} — ${summary}`,
    ...fields.map(
      ({ name, required, expects, description }) =>
        `  ${name}${required ? '*' : ''} (${expects}): ${description}`,
    ),
    ...(output ? [`  Output: ${Object.keys(output).join(', ') || 'none'}`] : []),
  ].join('\n');
}

/** A JSON Schema in a fraction of its tokens. */
export function outline(schema: Json): string {
  if (!isJsonObject(schema)) return 'any';
  const { properties, additionalProperties: values, items, examples, type = 'any' } = schema;
  const options = schema.anyOf ?? schema.oneOf;
  if (schema.const !== undefined) return String(schema.const);
  if (Array.isArray(schema.enum)) return schema.enum.join('|');
  if (Array.isArray(options)) return options.map(outline).join(' or ');
  if (Array.isArray(examples)) return `${String(type)} like ${String(examples[0])}`;
  if (items) return `[${outline(items)}]`;
  if (!isJsonObject(properties)) return values ? `{<name>: ${outline(values)}}` : String(type);
  const required = Array.isArray(schema.required) ? schema.required : [];
  const fields = Object.entries(properties).map(
    ([name, field]) => `${name}${required.includes(name) ? '*' : ''}: ${outline(field)}`,
  );
  return `{${fields.join(', ')}}`;
}
