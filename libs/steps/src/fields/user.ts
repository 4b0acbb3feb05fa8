import type { Json } from '@playbus/contracts';
import { z } from 'zod';
import { type Field, hasPlaceholder, type Reader, type Render } from './field';
import { identifier, typed } from './values';

const BARE_NAME = /^[A-Za-z_]\w*$/;

/** A bare word such as `on_call` is the constant of that name if there is one, else a handle. */
export function user(description: string): Field<string> {
  const field = identifier(description);
  return {
    ...field,
    compile(written: Json, reader: Reader): Render<string> {
      const render = field.compile(written, reader);
      if (typeof written !== 'string' || !BARE_NAME.test(written)) return render;
      const constant = reader.constant(written);
      return (scope, earlier) => {
        const held = constant(scope);
        return typeof held === 'string' ? held : render(scope, earlier);
      };
    },
  };
}

const named = z.string().trim().min(1);
const split = z.string().transform((all) => all.split(','));
const someUsers = z.union([z.array(z.string()), split]).pipe(z.array(named).min(1));

/** A list, or one text with commas. Never empty, which would leave the choice to a default. */
export function users(description: string): Field<string[]> {
  const field = typed(someUsers, 'a user, or a list of users', description);
  return {
    ...field,
    compile(written: Json, reader: Reader): Render<string[]> {
      if (hasPlaceholder(written)) return field.compile(written, reader);
      const renders = someUsers.parse(written).map((one) => user('').compile(one, reader));
      return (scope, earlier) => renders.map((render) => render(scope, earlier));
    },
  };
}
