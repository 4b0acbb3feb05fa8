import { PasswordInput, Select, TextInput } from '@mantine/core';
import { isJsonObject, type Json, type JsonObject } from '@playbus/contracts';
import type { ReactNode } from 'react';
import { RecordPicker } from '../../records/record-picker';
import { typedText } from '../forms/typed-values';
import { listAt, valueAt, withValue } from '../source/paths';

interface StartingValuesProps {
  document: JsonObject;
  values: JsonObject;
  onChange(values: JsonObject): void;
}

function inputsOf(document: JsonObject): [name: string, declared: JsonObject][] {
  const params = listAt(document, ['params']).map((param) => [valueAt(param, ['name']), param]);
  const variables = Object.entries(isJsonObject(document.variables) ? document.variables : {});
  return [...params, ...variables].filter(
    (pair): pair is [string, JsonObject] =>
      typeof pair[0] === 'string' && isJsonObject(pair[1]) && pair[1].type !== 'document',
  );
}

/** Each is sent as text, which the server reads as the declared type. */
export function StartingValues({ document, values, onChange }: StartingValuesProps): ReactNode {
  return inputsOf(document).map(
    ([name, { label, description, type, options, secure, required, default: fallback }]) => {
      const set = (text: string | null): void =>
        onChange(withValue(values, [name], text || undefined) as JsonObject);
      const shared = {
        label: typedText(label) || name,
        description: typedText(description) || undefined,
        placeholder: secure ? undefined : typedText(fallback ?? type),
        withAsterisk: required === true,
        value: typedText(valueAt(values, [name])),
      };
      if (type === 'entity' && !secure)
        return <RecordPicker key={name} {...shared} onChange={(id) => set(id as string)} />;
      const choices: Json | undefined = type === 'boolean' ? ['yes', 'no'] : options;
      if (Array.isArray(choices) && !secure)
        return (
          <Select
            key={name}
            {...shared}
            value={shared.value || null}
            data={[...new Set(choices.map(String))]}
            onChange={set}
          />
        );
      const Input = secure ? PasswordInput : TextInput;
      return (
        <Input
          key={name}
          {...shared}
          autoComplete="off"
          onChange={(event) => set(event.currentTarget.value)}
        />
      );
    },
  );
}
