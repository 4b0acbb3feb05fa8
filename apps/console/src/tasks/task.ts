import type { QueryKey } from '@tanstack/react-query';
import { createContext, type ReactNode, useContext } from 'react';

export type Option = string | { value: string; label: string };

/** Options that the API has to be asked for. */
export interface OptionSource {
  queryKey: QueryKey;
  queryFn(): Promise<Option[]>;
}

/** `checks` and `tags` hold a list of texts, `switch` a boolean, `pairs` a list of `Pair`, the rest text. */
type FieldType =
  | 'text'
  | 'long'
  | 'code'
  | 'password'
  | 'number'
  | 'time'
  | 'choice'
  | 'checks'
  | 'tags'
  | 'switch'
  | 'pairs';

export interface Control {
  label: string;
  description?: string;
  required?: boolean;
  value: unknown;
  onChange(value: unknown): void;
}

export interface Field<Values = object> {
  name: string;
  label: string;
  type?: FieldType;
  description?: string;
  placeholder?: string;
  required?: boolean;
  /** For `text` and `tags`, they are suggestions. */
  options?: readonly Option[] | OptionSource;
  isShown?(values: Values): boolean;
  /** In place of a `type`. */
  control?(control: Control, values: Values): ReactNode;
}

/** A write that a button or a menu starts. With `fields` it is a form; with only a `note` it asks first. */
export interface Task<Values = object, Result = unknown> {
  label: string;
  /** The dialog's heading, and the verb on its button. Each defaults to `label`. */
  title?: string;
  action?: string;
  note?: ReactNode;
  danger?: boolean;
  fields?: Field<NoInfer<Values>>[];
  initial?: Values;
  perform(values: Values): Promise<Result>;
  done?: string;
  /** The first elements of the query keys that it outdates. */
  refresh?: string[];
  /** What the dialog goes on to show, such as a secret that is given only once. */
  reveal?(result: Result): ReactNode;
  leadsTo?(result: Result): string | undefined;
}

/** Checks a task against its own values and result, which whoever starts it need not know. */
export function task<Values extends object, Result>(described: Task<Values, Result>): Task {
  return described;
}

export const StartTask = createContext<(task: Task) => void>(() => undefined);

export function useStartTask(): (task: Task) => void {
  return useContext(StartTask);
}
