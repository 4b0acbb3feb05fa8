import { Button } from '@mantine/core';
import { IconMapOff } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link, useRouteError } from 'react-router';
import { Page } from '../ui/page';
import { Empty, Failure } from '../ui/states';

export function NotFound(): ReactNode {
  return (
    <Page title="Not found">
      <Empty
        icon={IconMapOff}
        title="There is no page at this address"
        action={
          <Button component={Link} to="/" variant="default">
            Go to Home
          </Button>
        }
      />
    </Page>
  );
}

/** Also what shows when an upgrade has replaced the files of a page, which a reload mends. */
export function Crash(): ReactNode {
  return (
    <Page title="This page failed">
      <Failure error={useRouteError()} retry={() => location.reload()} />
    </Page>
  );
}
