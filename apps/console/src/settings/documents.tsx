import { Card, Text } from '@mantine/core';
import { type Definition, isJsonObject } from '@playbus/contracts';
import type { ReactNode } from 'react';
import { valueWords } from '../records/properties';
import { client } from '../session/client';
import { Facts, timeColumn } from '../tasks/parts';
import { TaskButton } from '../tasks/task-buttons';
import { inWords } from '../ui/in-words';
import type { Column } from '../ui/paged-table';
import { StatusBadge } from '../ui/status-badge';
import { descriptionOf, DocumentFrame } from './document-frame';
import type { DocumentField, DocumentKind } from './document-kinds';
import { saveDocument, statusTasks, valueOf } from './document-tasks';
import { ListPage } from './list-page';

const STATUS: Column<Definition> = {
  header: 'Status',
  cell: ({ status }) => <StatusBadge status={status} />,
};

function wordsOf(field: DocumentField, definition: Definition): string {
  const value = valueOf(field, definition);
  if (isJsonObject(value)) return Object.keys(value).join(', ');
  return field.type === 'choice' ? inWords(valueWords(value)) : valueWords(value);
}

function fieldColumn(field: DocumentField): Column<Definition> {
  return {
    header: field.label,
    wide: true,
    cell: (definition) => (
      <Text inherit lineClamp={2} maw={420} style={{ overflowWrap: 'anywhere' }}>
        {wordsOf(field, definition)}
      </Text>
    ),
  };
}

export function DocumentsPage({ kind }: { kind: DocumentKind }): ReactNode {
  const { plural, icon, description, hint, fields } = kind;
  return (
    <ListPage<Definition>
      key={plural}
      title={inWords(plural)}
      description={description}
      queryKey={['definitions', plural]}
      read={(paging) => client.documents(plural).list(paging)}
      name={{ of: ({ name }) => name, note: descriptionOf }}
      to={({ id }) => `/settings/${plural}/${id}`}
      columns={[
        ...fields.filter(({ isListed }) => isListed).map(fieldColumn),
        ...(plural === 'agents' ? [STATUS] : []),
        timeColumn('Changed', 'updatedAt'),
      ]}
      create={saveDocument(kind)}
      tasks={(definition) => [saveDocument(kind, definition), ...statusTasks(plural, definition)]}
      empty={{ icon, title: `No ${plural} yet`, children: hint }}
    />
  );
}

export function DocumentPage({ kind }: { kind: DocumentKind }): ReactNode {
  const facts = (definition: Definition): [string, string][] =>
    kind.fields.flatMap((field) => {
      const value = valueOf(field, definition);
      if (!isJsonObject(value)) return [[field.label, wordsOf(field, definition)]];
      return Object.entries(value).map(([name, one]): [string, string] => [
        name,
        valueWords(one) || '–',
      ]);
    });
  return (
    <DocumentFrame
      plural={kind.plural}
      edit={(definition) => <TaskButton task={saveDocument(kind, definition)} />}
    >
      {(definition) => (
        <Card>
          <Facts of={facts(definition)} />
        </Card>
      )}
    </DocumentFrame>
  );
}
