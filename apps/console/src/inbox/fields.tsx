import { Stack, Title } from '@mantine/core';
import { Fragment, type ReactNode } from 'react';
import classes from './inbox.module.css';

export type Field = [label: string, value: ReactNode];

/** Labels beside their values. One with no value is left out. */
export function Fields({ of }: { of: Field[] }): ReactNode {
  const given = of.filter(([, value]) => value || value === 0);
  if (given.length === 0) return null;
  return (
    <dl className={classes.fields}>
      {given.map(([label, value], index) => (
        <Fragment key={index}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

export function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Stack gap={6}>
      <Title order={3} size="h4">
        {title}
      </Title>
      {children}
    </Stack>
  );
}

/** Text with its line breaks. */
export function Verbatim({ children }: { children: ReactNode }): ReactNode {
  return <div className={classes.prose}>{children}</div>;
}
