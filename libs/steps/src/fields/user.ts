import type { Json } from '@playbus/contracts';
import type { Field, Reader, Render } from './field';
import { identifier } from './values';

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
