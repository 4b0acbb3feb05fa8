import { Box, NativeSelect } from '@mantine/core';
import type { Role } from '@playbus/contracts';
import { Fragment, type ReactNode } from 'react';
import { Navigate, NavLink, type RouteObject, useLocation, useNavigate } from 'react-router';
import { hasRole, useMe } from '../session/me';
import { ForRole } from '../tasks/parts';
import { TaskHost } from '../tasks/task-host';
import { inWords } from '../ui/in-words';
import { CapabilitiesPage, CapabilityPage, VerbsPage } from './capabilities';
import { DOCUMENT_KINDS } from './document-kinds';
import { DocumentPage, DocumentsPage } from './documents';
import { KeysPage } from './keys';
import { AccountPage, UsersPage } from './people';
import { GraduationPage, PolicyPage } from './policy';
import { SecretsPage } from './secrets';
import classes from './settings.module.css';
import { SourcePage, SourcesPage } from './sources';
import { WebhookPage, WebhooksPage } from './webhooks';

interface Place {
  path: string;
  label: string;
  role: Role;
  page: ReactNode;
  /** The page of one of its rows. */
  one?: ReactNode;
}

// prettier-ignore
const GROUPS: Record<string, Place[]> = {
  People: [
    { path: 'account', label: 'Your account', role: 'member', page: <AccountPage /> },
    { path: 'users', label: 'Users', role: 'developer', page: <UsersPage /> },
    { path: 'keys', label: 'API keys', role: 'admin', page: <KeysPage /> },
  ],
  Governance: [
    { path: 'policy', label: 'Policy', role: 'admin', page: <PolicyPage /> },
    { path: 'graduation', label: 'Graduation', role: 'developer', page: <GraduationPage /> },
  ],
  Library: [
    { path: 'capabilities', label: 'Capabilities', role: 'developer', page: <CapabilitiesPage />, one: <CapabilityPage /> },
    { path: 'verbs', label: 'Verbs', role: 'developer', page: <VerbsPage /> },
    ...DOCUMENT_KINDS.map((kind): Place => (
      { path: kind.plural, label: inWords(kind.plural), role: 'developer', page: <DocumentsPage kind={kind} />, one: <DocumentPage kind={kind} /> }
    )),
  ],
  Connections: [
    { path: 'secrets', label: 'Secrets', role: 'admin', page: <SecretsPage /> },
    { path: 'sources', label: 'Webhook sources', role: 'admin', page: <SourcesPage />, one: <SourcePage /> },
    { path: 'webhooks', label: 'Outgoing webhooks', role: 'admin', page: <WebhooksPage />, one: <WebhookPage /> },
  ],
};

function Settings(): ReactNode {
  const me = useMe();
  const navigate = useNavigate();
  const groups = Object.entries(GROUPS)
    .map(([group, all]) => ({ group, places: all.filter(({ role }) => hasRole(me, role)) }))
    .filter(({ places }) => places.length > 0);
  return (
    <div className={classes.layout}>
      <Box component="nav" aria-label="Settings" visibleFrom="lg" className={classes.navigation}>
        {groups.map(({ group, places }) => (
          <Fragment key={group}>
            <div className={classes.group}>{group}</div>
            {places.map(({ path, label }) => (
              <NavLink key={path} to={`/settings/${path}`} className={classes.link}>
                {label}
              </NavLink>
            ))}
          </Fragment>
        ))}
      </Box>
      <NativeSelect
        hiddenFrom="lg"
        aria-label="Page of settings"
        px="clamp(16px, 3vw, 36px)"
        pt="md"
        data={groups.map(({ group, places }) => ({
          group,
          items: places.map(({ path, label }) => ({ value: path, label })),
        }))}
        value={useLocation().pathname.split('/')[2] ?? 'account'}
        onChange={({ target }) => navigate(`/settings/${target.value}`)}
      />
      <div>
        <TaskHost />
      </div>
    </div>
  );
}

export const routes: RouteObject[] = [
  {
    path: '/settings',
    element: <Settings />,
    children: [
      { index: true, element: <Navigate to="account" replace /> },
      ...Object.values(GROUPS)
        .flat()
        .map(({ path, role, page, one }) => ({
          path,
          element: <ForRole role={role} />,
          children: [
            { index: true, element: page },
            ...(one ? [{ path: ':id', element: one }] : []),
          ],
        })),
    ],
  },
];
