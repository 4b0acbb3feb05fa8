import {
  Anchor,
  Button,
  Card,
  Code,
  Divider,
  PasswordInput,
  Stack,
  Text,
  TextInput,
  Title,
} from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link, useLocation, useSearchParams } from 'react-router';
import logo from '../shell/logo.svg';
import { Failure } from '../ui/states';
import { client, reopen } from './client';

const FAILURES = new Map([
  ['unknown_user', 'No user here has your email address. Ask an admin to add you.'],
  ['unverified_email', 'Your provider has not verified your email address.'],
  ['expired', 'Signing in took too long, or began at another address. Try again.'],
]);

/** Only ever a page of this console. */
function destination(next: string | null): string {
  return location.origin + (next?.startsWith('/') ? next : '/');
}

/** It takes a click, so that a mail scanner which opens the page does not use the link up. */
function ByLink({ token }: { token: string }): ReactNode {
  const signIn = useMutation({
    mutationFn: () => client.signIn.byLink(token),
    onSuccess: () => reopen('/'),
  });
  return (
    <Stack>
      {signIn.error ? (
        <Failure error={signIn.error} />
      ) : (
        <Text size="sm" ta="center">
          This link signs you in, and works once.
        </Text>
      )}
      <Button
        autoFocus
        loading={signIn.isPending || signIn.isSuccess}
        onClick={() => signIn.mutate()}
      >
        Continue
      </Button>
      {signIn.error && (
        <Anchor component={Link} to="/" size="sm" ta="center">
          Sign in another way
        </Anchor>
      )}
    </Stack>
  );
}

function ByPassword(): ReactNode {
  const [search] = useSearchParams();
  const [email, setEmail] = useState('');
  const [password, setPassword] = useState('');
  const [workspace, setWorkspace] = useState<string>();
  const methods = useQuery({ queryKey: ['sign-in'], queryFn: () => client.signIn.methods() });
  const signIn = useMutation({
    mutationFn: () =>
      client.signIn.byPassword({ email, password, workspace: workspace?.trim() || undefined }),
    onSuccess: () => reopen(destination(search.get('next'))),
  });
  const failed = search.get('failed');
  const error =
    signIn.error ??
    (failed &&
      new Error(
        FAILURES.get(failed) ?? "Your provider did not sign you in. Playbus's log has the cause.",
      ));
  const trip = new URLSearchParams({
    next: search.get('next') || '/',
    ...(workspace && { workspace }),
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        signIn.mutate();
      }}
    >
      <Stack gap="sm">
        {error && <Failure error={error} />}
        {methods.data?.provider && (
          <>
            <Button component="a" variant="default" href={`/api/hub/sign-in/oidc?${trip}`}>
              Continue with {methods.data.provider}
            </Button>
            <Divider label="or" />
          </>
        )}
        <TextInput
          label="Email"
          inputMode="email"
          autoCapitalize="none"
          autoComplete="username"
          autoFocus
          required
          withAsterisk={false}
          value={email}
          onChange={({ target }) => setEmail(target.value)}
        />
        <PasswordInput
          label="Password"
          autoComplete="current-password"
          required
          withAsterisk={false}
          value={password}
          onChange={({ target }) => setPassword(target.value)}
        />
        {workspace !== undefined && (
          <TextInput
            label="Workspace"
            autoFocus
            value={workspace}
            onChange={({ target }) => setWorkspace(target.value)}
          />
        )}
        <Button type="submit" mt={6} loading={signIn.isPending || signIn.isSuccess}>
          Sign in
        </Button>
        {workspace === undefined && (
          <Anchor
            component="button"
            type="button"
            size="xs"
            c="dimmed"
            onClick={() => setWorkspace('')}
          >
            I am in several workspaces
          </Anchor>
        )}
      </Stack>
    </form>
  );
}

export function Component(): ReactNode {
  useDocumentTitle('Sign in · Playbus');
  const token = useLocation().hash.slice(1);
  return (
    <Stack
      component="main"
      align="center"
      mih="100dvh"
      px="md"
      pt="14vh"
      bg="var(--surface-sunken)"
    >
      <img src={logo} alt="" width={44} height={44} />
      <Title order={1}>Sign in to Playbus</Title>
      <Card w="100%" maw={380} p="xl" shadow="xs">
        {token ? <ByLink key={token} token={token} /> : <ByPassword />}
      </Card>
      {!token && (
        <Text size="xs" c="dimmed" ta="center" maw={320}>
          No password, or forgot it? An admin can make you a link with{' '}
          <Code>playbus&nbsp;user&nbsp;link</Code>.
        </Text>
      )}
    </Stack>
  );
}
