import { Anchor, Box, Center, Checkbox, SegmentedControl } from '@mantine/core';
import { useMediaQuery } from '@mantine/hooks';
import { IconChecks } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { Link, type To, useLocation, useNavigate, useParams, useSearchParams } from 'react-router';
import { useClient } from '../../session/client';
import { Pager } from '../../ui/pager';
import { Empty, Loaded } from '../../ui/states';
import { usePaged } from '../../ui/use-paged';
import classes from '../inbox.module.css';
import { useKeys } from '../use-keys';
import { BulkBar } from './bulk-bar';
import { ProposalRow } from './proposal-row';
import { Review } from './review';

const VIEWS = [
  { value: 'waiting', label: 'Waiting' },
  { value: 'mine', label: 'For me' },
  { value: 'all', label: 'All' },
];

/** The list beside the open proposal. A phone shows one or the other. */
export function Approvals(): ReactNode {
  const { proposals } = useClient();
  const navigate = useNavigate();
  const { search } = useLocation();
  const [query, setQuery] = useSearchParams();
  const view = VIEWS.find(({ value }) => value === query.get('show'))?.value ?? 'waiting';
  const paged = usePaged(['proposals', 'inbox', view], (paging) =>
    proposals.list({
      ...paging,
      status: view === 'all' ? 'all' : 'pending',
      mine: view === 'mine',
    }),
  );
  const items = paged.query.data?.items ?? [];
  const isWide = useMediaQuery('(min-width: 62em)', true, { getInitialValueInEffect: false });
  // The first one opens by itself and then stays: a newcomer must not slip under an approval.
  const [first, setFirst] = useState<string>();
  if (!first && items[0]) setFirst(items[0].id);
  const opened = useParams().id ?? (isWide ? first : undefined);
  const [ticked, setTicked] = useState<string[]>([]);
  const decidable = items.filter(({ canDecide }) => canDecide);
  const selected = decidable.filter(({ id }) => ticked.includes(id));

  const at = items.findIndex(({ id }) => id === opened);
  const linkTo = (id?: string): To => ({ pathname: id ? `/inbox/${id}` : '/inbox', search });
  const open = (id?: string): unknown => id && navigate(linkTo(id), { replace: true });
  const toggle = (id = ''): void =>
    setTicked(ticked.includes(id) ? ticked.filter((one) => one !== id) : [...ticked, id]);
  useKeys({
    j: () => open(items[at + 1]?.id),
    k: () => open(items[at - 1]?.id),
    x: () => toggle(opened),
    Escape: selected.length > 0 && ((): void => setTicked([])),
  });
  const next = [...items.slice(at + 1), ...items].find(
    ({ id, canDecide }) => canDecide && id !== opened,
  );

  const list = (
    <section className={classes.pane} aria-label="Proposals">
      <div className={classes.bar}>
        <Checkbox
          size="xs"
          mr={2}
          aria-label="Select all on this page"
          disabled={decidable.length === 0}
          checked={selected.length > 0 && selected.length === decidable.length}
          indeterminate={selected.length > 0 && selected.length < decidable.length}
          onChange={() => setTicked(selected.length > 0 ? [] : decidable.map(({ id }) => id))}
        />
        {selected.length > 0 ? (
          <BulkBar selected={selected} onDone={setTicked} />
        ) : (
          <SegmentedControl
            size="xs"
            aria-label="Which proposals"
            data={VIEWS}
            value={view}
            onChange={(show) => setQuery(show === 'waiting' ? {} : { show }, { replace: true })}
          />
        )}
      </div>
      <div className={classes.scroll}>
        <Loaded query={paged.query}>
          {() =>
            items.length === 0 ? (
              <Empty
                icon={IconChecks}
                title={view === 'all' ? 'No proposals yet' : 'Nothing waits for approval'}
              >
                Drafts, gates and agents’ requests come here before they happen.
              </Empty>
            ) : (
              <ul className={classes.rows}>
                {items.map((proposal) => (
                  <ProposalRow
                    key={proposal.id}
                    proposal={proposal}
                    to={linkTo(proposal.id)}
                    isOpen={proposal.id === opened}
                    isSelected={selected.includes(proposal)}
                    onToggle={() => toggle(proposal.id)}
                  />
                ))}
              </ul>
            )
          }
        </Loaded>
        <Box px="sm" pb="sm">
          <Pager paged={paged} />
        </Box>
      </div>
    </section>
  );
  return (
    <div className={classes.panes}>
      {(isWide || !opened) && list}
      {opened ? (
        <section className={classes.pane} aria-label="Proposal">
          {!isWide && (
            <div className={classes.bar}>
              <Anchor component={Link} to={linkTo()} size="sm">
                ‹ All proposals
              </Anchor>
            </div>
          )}
          <Review
            key={opened}
            id={opened}
            hasKeys={selected.length === 0}
            // Under a finger, the next one's button would be where this one's was.
            onDecided={() => isWide && open(next?.id)}
          />
        </section>
      ) : (
        isWide && (
          <Center className={classes.pane} c="dimmed">
            A proposal opens here, with its exact message and why it exists.
          </Center>
        )
      )}
    </div>
  );
}
