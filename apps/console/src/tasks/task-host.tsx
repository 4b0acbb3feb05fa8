import { Button, Group, Modal, Stack, Text } from '@mantine/core';
import { Proposed } from '@playbus/client';
import { type FormEvent, type KeyboardEvent, type ReactNode, useEffect, useState } from 'react';
import { Outlet, useLocation, useNavigate } from 'react-router';
import { queries } from '../session/queries';
import { confirm } from '../ui/confirm';
import { Failure } from '../ui/states';
import { useAction } from '../ui/use-action';
import { FieldInput } from './field-input';
import { StartTask, type Task } from './task';

function TaskForm({ task, close }: { task: Task; close(): void }): ReactNode {
  const { label, action = label, note, danger, fields = [], done, refresh } = task;
  const navigate = useNavigate();
  const [values, setValues] = useState({ ...task.initial } as Record<string, unknown>);
  const [revealed, setRevealed] = useState<ReactNode>();
  const write = useAction(() => task.perform(values), {
    done,
    refresh,
    quiet: true,
    onSuccess: (result) => {
      const path = task.leadsTo?.(result);
      if (!path && task.reveal) return setRevealed(task.reveal(result));
      close();
      if (path) void navigate(path);
    },
  });
  const isProposed = write.error instanceof Proposed;
  useEffect(() => {
    if (isProposed) close();
  }, [isProposed]);
  if (revealed) {
    return (
      <Stack gap="sm">
        {revealed}
        <Button onClick={close} ml="auto" mt="xs" autoFocus>
          Done
        </Button>
      </Stack>
    );
  }
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    if (!write.isPending) write.mutate();
  };
  const onKey = ({
    key,
    defaultPrevented,
    ctrlKey,
    metaKey,
    currentTarget,
  }: KeyboardEvent<HTMLFormElement>): void => {
    // A field that has used the key, as to add a tag, has not stored its value yet.
    if (key === 'Enter' && (ctrlKey || metaKey) && !defaultPrevented) currentTarget.requestSubmit();
  };
  return (
    <form
      onSubmit={submit}
      onKeyDown={onKey}
      ref={(form) => {
        if (form && !form.querySelector('[data-autofocus]'))
          form.querySelector('input, textarea, [type=submit]')?.setAttribute('data-autofocus', '');
      }}
    >
      <Stack gap="sm">
        {note && (
          <Text size="sm" c="dimmed">
            {note}
          </Text>
        )}
        {fields
          .filter((field) => field.isShown?.(values) ?? true)
          .map((field) => (
            <FieldInput
              key={field.name}
              field={field}
              values={values}
              onChange={(value) => setValues((others) => ({ ...others, [field.name]: value }))}
            />
          ))}
        {write.error && !isProposed && <Failure error={write.error} />}
        <Group justify="flex-end" gap="xs" mt="xs">
          <Button variant="default" onClick={close}>
            Cancel
          </Button>
          <Button type="submit" color={danger ? 'red' : undefined} loading={write.isPending}>
            {action}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

/** A section's layout. The dialog is kept here, since a refresh may take away the row that opened it. */
export function TaskHost({ children = <Outlet /> }: { children?: ReactNode }): ReactNode {
  const navigate = useNavigate();
  const [open, setOpen] = useState<{ task?: Task; count: number }>({ count: 0 });
  const close = (): void => setOpen(({ count }) => ({ count }));
  useEffect(close, [useLocation().pathname]);
  const write = useAction(async (task: Task) => ({ task, result: await task.perform({}) }), {
    done: ({ task }) => task.done ?? '',
    onSuccess: ({ task, result }) => {
      for (const topic of task.refresh ?? []) void queries.invalidateQueries({ queryKey: [topic] });
      const path = task.leadsTo?.(result);
      if (path) void navigate(path);
    },
  });
  const start = async (task: Task): Promise<void> => {
    const { label, title = label, action = label, note: message, danger } = task;
    if (task.fields ?? task.reveal) setOpen(({ count }) => ({ task, count: count + 1 }));
    else if (!message || (await confirm({ title, action, message, danger }))) write.mutate(task);
  };
  const { task, count } = open;
  const isWide = task?.fields?.some(({ type }) => ['pairs', 'code', 'long'].includes(type ?? ''));
  return (
    <StartTask value={start}>
      {children}
      <Modal
        opened={Boolean(task)}
        onClose={close}
        title={task?.title ?? task?.label}
        size={isWide ? 660 : 500}
        closeOnClickOutside={false}
        transitionProps={{ exitDuration: 0 }}
        styles={{ title: { fontWeight: 600, overflowWrap: 'anywhere' } }}
      >
        {task && <TaskForm key={count} task={task} close={close} />}
      </Modal>
    </StartTask>
  );
}
