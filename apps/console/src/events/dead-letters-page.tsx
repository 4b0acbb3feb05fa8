import type { DeadLetter } from '@playbus/contracts';
import { IconMailCheck } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { client } from '../session/client';
import { menuColumn, Note, timeColumn } from '../tasks/parts';
import type { Task } from '../tasks/task';
import { usePolling } from '../tasks/use-polling';
import { inWords } from '../ui/in-words';
import { JsonView } from '../ui/json-view';
import { PagedTable } from '../ui/paged-table';
import { Empty } from '../ui/states';
import { usePaged } from '../ui/use-paged';
import { EventLink, EventsFrame } from './events-frame';

const refresh = ['dead_letters'];

const nameOf = ({ eventType, message }: DeadLetter): string => message?.subject ?? eventType;

/** A message that the inlet refused never became an event, so there is nothing to deliver again. */
function tasksOf({ id, consumer }: DeadLetter): Task[] {
  const retry = {
    label: 'Retry',
    perform: (): Promise<unknown> => client.deadLetters.retry(id),
    done: 'It is being delivered again.',
    refresh,
  };
  const discard = {
    label: 'Discard',
    title: 'Discard this dead letter?',
    note:
      consumer === 'inlet'
        ? 'The message is lost for good.'
        : `The event stays in the log, but ${consumer} will not get it again.`,
    danger: true,
    perform: (): Promise<unknown> => client.deadLetters.discard(id),
    done: 'Discarded.',
    refresh,
  };
  return consumer === 'inlet' ? [discard] : [retry, discard];
}

export function DeadLettersPage(): ReactNode {
  const paged = usePaged(['dead_letters', 'list'], client.deadLetters.list);
  usePolling(paged);
  return (
    <EventsFrame description="Events that a service failed on five times, and messages that were refused.">
      <PagedTable
        label="Dead letters"
        paged={paged}
        columns={[
          {
            header: 'What failed',
            cell: (letter) => (
              <>
                {letter.message ? (
                  nameOf(letter)
                ) : (
                  <EventLink id={letter.eventId}>{letter.eventType}</EventLink>
                )}
                <Note>{letter.error}</Note>
                {letter.message && (
                  <details style={{ maxWidth: '60vw' }}>
                    <summary>The message</summary>
                    <JsonView value={letter.message} />
                  </details>
                )}
              </>
            ),
          },
          { header: 'Service', wide: true, width: 130, cell: ({ consumer }) => inWords(consumer) },
          timeColumn('Failed', 'createdAt'),
          menuColumn(nameOf, tasksOf),
        ]}
        empty={
          <Empty icon={IconMailCheck} title="No dead letters">
            Nothing has been given up on.
          </Empty>
        }
      />
    </EventsFrame>
  );
}
