import { ThemeIcon } from '@mantine/core';
import type { StepKind } from '@playbus/steps';
import {
  IconArrowBackUp,
  IconArrowsSplit,
  IconBolt,
  IconBook2,
  IconClock,
  IconFlag,
  IconGitBranch,
  IconHelpCircle,
  IconMail,
  IconMessage,
  IconPencil,
  IconRepeat,
  IconSearch,
  IconSend,
  IconShieldCheck,
  IconSparkles,
  IconTool,
  IconVariable,
  IconWorld,
  type TablerIcon,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { type Group, groupOf } from '../flow/kinds';

const LOOKS: Record<Group, [colour: string, icon: TablerIcon]> = {
  Input: ['blue', IconSearch],
  Output: ['teal', IconSend],
  Actions: ['violet', IconTool],
  Flow: ['orange', IconGitBranch],
};

/** A kind that matches none has the icon of its group. */
const ICONS: [RegExp, TablerIcon][] = [
  [/^trigger/, IconBolt],
  [/^(condition|switch)/, IconArrowsSplit],
  [/^loop/, IconRepeat],
  [/^goto/, IconArrowBackUp],
  [/^(wait|delay)/, IconClock],
  [/approv|guard/, IconShieldCheck],
  [/^ask/, IconHelpCircle],
  [/^say|message|slack|sms/, IconMessage],
  [/email/, IconMail],
  [/^(end|fail)$/, IconFlag],
  [/^set|compute|transform|select/, IconVariable],
  [/fetch|webhook|external/, IconWorld],
  [/agent/, IconSparkles],
  [/playbook|automation/, IconBook2],
  [/create|update/, IconPencil],
];

export function StepIcon({ kind, size = 30 }: { kind?: StepKind; size?: number }): ReactNode {
  const [colour, plain] = LOOKS[groupOf(kind)];
  const Icon = ICONS.find(([pattern]) => pattern.test(kind?.type ?? ''))?.[1] ?? plain;
  return (
    <ThemeIcon component="span" variant="light" color={kind ? colour : 'gray'} size={size}>
      <Icon size={size * 0.6} stroke={1.75} aria-hidden />
    </ThemeIcon>
  );
}
