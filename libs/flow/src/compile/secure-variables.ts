// A run holds only the mask of a secure variable. The vault holds its value, in a slot of the run.
import { isJsonObject, type Json, type JsonObject, memberOf } from '@playbus/contracts';
import { children, type Expression, type Path, type Reference } from '@playbus/expressions';
import { type Field, InputFault } from '@playbus/steps';
import type { Place } from '../interpreter/state';
import type { Fault } from './step-references';

/** Sets a secure variable apart from a secret of the same name. */
const SIGN = '$';

const LONE_PLACEHOLDER = /^(?:\$\{[^{}]*\}|\{\{[^{}]*\}\})$/;

export function misusedSecure(name: string): Fault {
  return [
    'secure_misused',
    `"${name}" is secure, so it cannot be tested, changed, copied or stored: that would give it away.`,
    `Write \${${name}}, with no pipe or operator, in the url, headers or body of a step that calls HTTP, or as a whole param of a playbook.`,
  ];
}

function isPlain(tree: Expression, path: Path): boolean {
  if (tree.kind !== 'placeholder') return children(tree).some((child) => isPlain(child, path));
  return tree.inner.kind === 'path' && tree.inner.path === path && path.length === 1;
}

function slotOf({ state }: Place, name: string): string {
  if (memberOf(state.variables, name) === undefined)
    throw new InputFault('missing_value', `The secure variable "${name}" has no value.`);
  return state.answered?.get(name)?.slot ?? name;
}

/** The secure variables that one step reads. */
export class SecureUses {
  /** By the param that each becomes. */
  private readonly passed = new Map<string, string>();

  /** `secrets` are the names that the step's input gets markers for. */
  constructor(private readonly secrets: Set<string>) {}

  /** The path to evaluate in place of a secure variable's, or nothing if it may not stand there. */
  admit(
    field: Field<unknown>,
    written: Json,
    tree: Expression,
    { path, at }: Reference,
  ): Path | undefined {
    const [name] = path;
    if (!isPlain(tree, path)) return undefined;
    if (field.takesSecrets) {
      this.secrets.add(SIGN + name);
      return ['secrets', SIGN + name];
    }
    if (field.secure === 'masks') return typeof written === 'string' ? path : undefined;
    const param = at.length === 1 && isJsonObject(written) && memberOf(written, at[0] as string);
    if (field.secure !== 'passes' || typeof param !== 'string' || !LONE_PLACEHOLDER.test(param))
      return undefined;
    this.passed.set(at[0] as string, name);
    return path;
  }

  /** For each of `secrets`, in order, if any of them is a secure variable. */
  slots(place: Place): (string | null)[] | undefined {
    const slots = [...this.secrets].map((name) =>
      name.startsWith(SIGN) ? slotOf(place, name.slice(SIGN.length)) : null,
    );
    return slots.some(Boolean) ? slots : undefined;
  }

  /** Adds to a step's input the slots of the params that it passes on. */
  passing(resolve: (place: Place) => JsonObject): (place: Place) => JsonObject {
    if (this.passed.size === 0) return resolve;
    return (place) => {
      const slots = [...this.passed].map(([param, name]) => [param, slotOf(place, name)]);
      return { ...resolve(place), slots: Object.fromEntries(slots) };
    };
  }
}
