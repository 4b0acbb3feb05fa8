// A step's input holds a marker for each secret, and names its markers under `secrets`. What
// leaves the step holds masks instead, and its request says which masks to fill.
import {
  type HttpRequest,
  isJsonObject,
  type Json,
  type JsonObject,
  mapRequestParts,
  MASK,
  type SecretEscape,
  type SecretUse,
  stringifyJson,
} from '@playbus/contracts';
import type { Decision } from './decision';
import type { StepKind } from './define-step';

/** `serial` is one that nothing else in the input has, so no data can pass for a marker. */
type Markers = { serial: number; names: string[]; slots?: (string | null)[] };

/** A marker holds a quotation mark. What became of that shows how its place escapes text. */
const ESCAPES: Record<string, SecretEscape[]> = {
  '"': [],
  '\\"': ['json'],
  '&quot;': ['html'],
  '%22': ['url'],
  '%2522': ['url', 'url'],
  '%5C%22': ['json', 'url'],
};

function markerPattern({ serial }: Markers): RegExp {
  return new RegExp(`Qsecret${serial}n(\\d+)([^Z]+)Z`, 'g');
}

/** `render` gives a step's input for a value of `secrets`. A name with a slot is a secure variable. */
export function markSecrets(
  names: string[],
  render: (secrets: JsonObject) => JsonObject,
  slots?: (string | null)[],
): JsonObject {
  const renderWith = (marker: (index: number) => string): JsonObject =>
    render(Object.fromEntries(names.map((name, index) => [name, marker(index)])));
  const taken = new Set(stringifyJson(renderWith(() => '-')).match(/(?<=Qsecret)\d+/g));
  let serial = 0;
  while (taken.has(`${serial}`)) serial++;
  const secrets = { serial, names, ...(slots && { slots }) };
  return { ...renderWith((index) => `Qsecret${serial}n${index}"Z`), secrets };
}

/** A step's input as people may see it. */
export function maskedInput(input: JsonObject): JsonObject {
  if (input.secrets === undefined) return input;
  const { secrets, ...fields } = input;
  const pattern = markerPattern(secrets as Markers);
  const masked = (value: Json): Json => {
    if (typeof value === 'string') return value.replace(pattern, MASK);
    if (Array.isArray(value)) return value.map(masked);
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, masked(item)]));
  };
  return masked(fields) as JsonObject;
}

function maskedRequest(request: HttpRequest, markers: Markers): HttpRequest {
  const secrets: SecretUse[] = [];
  const masked = mapRequestParts(request, (text, part) => {
    let shortened = 0;
    return text.replace(
      markerPattern(markers),
      (marker, index: string, quote: string, at: number) => {
        const [name, escapes] = [markers.names[Number(index)], ESCAPES[quote]];
        if (!name || !escapes) throw new Error(`A secret cannot be escaped like ${quote}.`);
        const slot = markers.slots?.[Number(index)];
        secrets.push({ name, ...(slot && { slot }), part, at: at - shortened, escapes });
        shortened += marker.length - MASK.length;
        return MASK;
      },
    );
  });
  return { ...masked, secrets };
}

/** For a kind whose action is an `HttpRequest`. Only `plan` gets to see the markers. */
export function sendingSecrets(kind: StepKind): StepKind {
  const { plan, finish, mock } = kind;
  return {
    ...kind,
    plan(input, situation): Decision {
      const decision = plan(input, situation);
      if (input.secrets === undefined || decision.type !== 'perform') return decision;
      const request = maskedRequest(
        decision.args as unknown as HttpRequest,
        input.secrets as Markers,
      );
      return { ...decision, args: request as unknown as JsonObject };
    },
    finish:
      finish &&
      ((result, input, situation): Decision => finish(result, maskedInput(input), situation)),
    mock: mock && ((input): Json => mock(maskedInput(input))),
  };
}
