import type { UseMutationResult } from '@tanstack/react-query';
import { useAction } from '../../ui/use-action';
import type { Editor } from './editor';
import { saveText } from './stored';

export type Save = UseMutationResult<number, Error, void>;

export function useSave({ definition, base, text, isReadable, rebase }: Editor): Save {
  return useAction(
    async () => {
      if (!isReadable) throw new Error('Not saved. Mend the YAML first.');
      const version = await saveText(definition, base.version, text);
      rebase({ version, text });
      return version;
    },
    {
      done: (version) =>
        version === base.version ? 'Nothing has changed.' : `Saved as version ${version}.`,
      refresh: [`${definition.kind}s`],
    },
  );
}
