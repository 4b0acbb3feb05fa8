import type { Json, PathSegments } from '@playbus/contracts';
import type { Scope } from '@playbus/expressions';
import { z } from 'zod';
import { InputFault } from '../decision';
import { type Field, hasPlaceholder, orFault, type Reader, type Render } from './field';
import { evaluateValue, renderText, wrongType } from './values';

const EXPECTED = 'an email address, or a list of them';
const BREAKS_LINE = /[\p{Cc}\u2028\u2029]/u;
/** `Name <address>`, where the name holds no other address. */
const WITH_NAME = /^([^<>@]*)<([^<>]*)>$/;

const entry = z.string().refine((text) => hasPlaceholder(text) || /@/.test(text));

export function addresses(description: string): Field<string[]> {
  return {
    schema: z.union([entry, z.array(entry)]),
    expects: EXPECTED,
    description,
    required: true,
    compile(written: Json, reader: Reader): Render<string[]> {
      const renders = Array.isArray(written)
        ? written.map((one, index) => renderEntry(one as string, reader, [index]))
        : [renderEntry(written as string, reader, [])];
      return (scope) =>
        renders
          .flatMap((render) => render(scope))
          .filter((one) => one !== '')
          .map((one) => checked(one, reader));
    },
  };
}

/** A name that comes from data is quoted, so that a comma or an `@` in it adds no recipient. */
function renderEntry(written: string, reader: Reader, at: PathSegments): (scope: Scope) => Json {
  const [, name, address] = WITH_NAME.exec(written.trim()) ?? [];
  if (!hasPlaceholder(name)) return orFault(evaluateValue(written.trim(), reader, at));
  const renderName = renderText(name.trim().replace(/^"(.*)"$/, '$1'), reader, 'header', at);
  const renderAddress = renderText(address as string, reader, 'header', at);
  return (scope) => `"${renderName(scope).replace(/["\\]/g, '\\$&')}" <${renderAddress(scope)}>`;
}

function checked(address: Json, reader: Reader): string {
  if (typeof address !== 'string' || !address.includes('@'))
    throw wrongType(reader, EXPECTED, address);
  if (!BREAKS_LINE.test(address.trim())) return address.trim();
  throw new InputFault('unsafe_value', `An address in "${reader.name}" holds a line break.`);
}
