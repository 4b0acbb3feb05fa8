import { Button, SegmentedControl, Stack, Text } from '@mantine/core';
import type { DryRun, Json, JsonObject, TestData, Trigger } from '@playbus/contracts';
import { type ReactNode, useState } from 'react';
import { QuestionForm } from '../../inbox/answer-form';
import { client } from '../../session/client';
import { Failure } from '../../ui/states';
import { useAction } from '../../ui/use-action';
import { useEditor } from '../editing/editor';
import { YamlControl } from '../forms/value-field';
import { valueAt } from '../source/paths';
import { Outcome } from './outcome';
import { RealTest } from './real-test';
import { StartingValues } from './starting-values';

export function TestPanel(): ReactNode {
  const [mode, setMode] = useState('Dry run');
  return (
    <Stack gap="sm" data-own-undo>
      <SegmentedControl
        aria-label="Kind of test"
        data={['Dry run', 'Real test']}
        value={mode}
        onChange={setMode}
      />
      {mode === 'Dry run' ? <DryTest /> : <RealTest />}
    </Stack>
  );
}

/** Something that the first trigger reacts to, to be filled in. */
function sampleFor(document: JsonObject, triggers: Trigger[]): Json | undefined {
  const [pattern] = triggers.flatMap((one) => (one.type === 'event' ? one.eventPattern : []));
  const trigger = document.trigger ?? valueAt(document, ['triggers', 0]);
  const of = (key: string): Json => valueAt(trigger, [key]) ?? '';
  if (of('type') === 'webhook')
    return {
      webhook: { source: of('source'), event: [of('event')].flat()[0] || 'test', body: {} },
    };
  if (of('type') === 'data_change') {
    const id = '00000000-0000-4000-8000-000000000001';
    return {
      entities: [{ id, profileSlug: of('collection'), title: 'A test record', properties: {} }],
      change: { on: 'create', id },
    };
  }
  return pattern ? { event: { type: pattern.replaceAll('*', 'test'), data: {} } } : undefined;
}

function DryTest(): ReactNode {
  const { text, outline, triggers } = useEditor();
  const [params, setParams] = useState<JsonObject>({});
  const [data, setData] = useState(() => sampleFor(outline.document, triggers));
  const run = useAction(
    (answers: JsonObject): Promise<DryRun> => {
      const given = data as TestData | undefined;
      const values = { ...given?.params, ...params };
      return client.trials.dryRun({
        ...given,
        source: text,
        params: Object.keys(values).length > 0 ? values : undefined,
        answers: { ...given?.answers, ...answers },
      });
    },
    { quiet: true },
  );
  const question = run.data?.questions[0];
  // A dry run keeps nothing, so it is made again with one more answer.
  const answer = (typed: string): void => {
    const key =
      question?.variable ??
      run.data?.steps.findLast(({ status }) => status === 'waiting')?.nodeId ??
      '';
    const earlier = [valueAt(run.variables, [key]) ?? []].flat();
    run.mutate({ ...run.variables, [key]: [...earlier, typed] });
  };
  return (
    <>
      <Text size="sm" c="dimmed">
        Runs the text in the editor on test data. Nothing is written or sent.
      </Text>
      <StartingValues document={outline.document} values={params} onChange={setParams} />
      <YamlControl
        frame={{
          label: 'Test data',
          description: 'An event, a change, a webhook, entities, answers, or mocks by step ID.',
        }}
        hint={'mocks:\n  fetch: { output: { status: 200 } }'}
        value={data}
        onChange={setData}
      />
      <Button loading={run.isPending} onClick={() => run.mutate({})}>
        Start dry run
      </Button>
      {run.error && <Failure error={run.error} />}
      {run.data && (
        <Outcome run={run.data} actions={run.data.actions}>
          {question && (
            <QuestionForm
              key={run.submittedAt}
              question={question}
              onAnswer={answer}
              autoFocus
              hideProblem
            />
          )}
        </Outcome>
      )}
    </>
  );
}
