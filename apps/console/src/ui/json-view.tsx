import { ActionIcon, Button, CopyButton } from '@mantine/core';
import { stringifyJson } from '@playbus/contracts';
import { IconCheck, IconCopy } from '@tabler/icons-react';
import { type ReactNode, useMemo, useState } from 'react';
import classes from './code.module.css';

/** Beyond this, the rest is shown on request and without colours. */
const COLOURED_CHARACTERS = 20_000;
const TOKEN = /("(?:[^"\\]|\\.)*(?:":?|\\?$)|-?\d[\d.e+-]*|true|false|null)/;

function coloured(json: string): ReactNode[] {
  return json.split(TOKEN).map((part, index) => {
    if (index % 2 === 0) return part;
    const kind = part.endsWith(':') ? 'key' : part.startsWith('"') ? 'text' : 'literal';
    return (
      <span key={index} className={classes[kind]}>
        {part}
      </span>
    );
  });
}

/** Any value as JSON, with every digit of its big integers. */
export function JsonView({
  value,
  maxHeight = 420,
}: {
  value: unknown;
  maxHeight?: number;
}): ReactNode {
  const json = useMemo(() => stringifyJson(value ?? null, 2), [value]);
  const start = useMemo(() => coloured(json.slice(0, COLOURED_CHARACTERS)), [json]);
  const [isWhole, setWhole] = useState(false);
  const rest = json.slice(COLOURED_CHARACTERS);
  return (
    <div className={classes.frame}>
      <pre className={classes.code} style={{ maxHeight }} tabIndex={0}>
        <span className={classes.line}>
          {start}
          {isWhole && rest}
        </span>
      </pre>
      {rest && !isWhole && (
        <Button variant="subtle" size="compact-xs" mt={4} onClick={() => setWhole(true)}>
          Show {rest.length.toLocaleString()} more characters
        </Button>
      )}
      <CopyButton value={json}>
        {({ copied, copy }) => (
          <ActionIcon
            className={classes.copy}
            variant="subtle"
            color="gray"
            aria-label="Copy"
            onClick={copy}
          >
            {copied ? <IconCheck size={14} /> : <IconCopy size={14} />}
          </ActionIcon>
        )}
      </CopyButton>
    </div>
  );
}
