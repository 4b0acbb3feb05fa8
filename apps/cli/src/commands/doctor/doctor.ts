import { resolve } from 'node:path';
import { counted, type Finding, found } from '@playbus/contracts';
import type { Command } from 'commander';
import { loadExaminer } from '../../launcher/examiner';
import { DEFAULT_DATA_FOLDER, findLocalServer } from '../../launcher/local-server';
import { setting } from '../../launcher/setting';
import { print, printJson, printRows } from '../../output/print';
import { styled } from '../../output/text';
import { connect } from '../connection';
import { askServer } from './ask-server';
import { examineFolder, judgeNode, keptKey } from './machine';

interface DoctorOptions {
  data?: string;
  json?: boolean;
}

const STYLES = { ok: 'green', note: 'dim', warning: 'yellow', fault: 'red' } as const;

function isSet(name: string): boolean {
  return setting(name) !== undefined;
}

/** Asks a running Playbus, which has the settings that count. Failing that, it goes by those here. */
async function diagnose(data: string | undefined): Promise<Finding[]> {
  const { examineFromOutside, judgeSettings } = await loadExaminer();
  const remote = data === undefined && isSet('PLAYBUS_URL');
  const external = isSet('PLAYBUS_DATABASE_URL') && isSet('PLAYBUS_NATS_URL');
  const local = remote || (external && data === undefined) ? undefined : findLocalServer(data);
  const folder = local?.folder ?? resolve(data ?? DEFAULT_DATA_FOLDER);
  const keyIsSet = isSet('PLAYBUS_SECRET_KEY');
  const { finding, settings } = judgeSettings(
    keyIsSet || remote ? process.env : { ...process.env, PLAYBUS_SECRET_KEY: keptKey(folder) },
  );
  const findings = [judgeNode(process.versions.node), finding];
  // A server that runs has the right key, wherever it got it.
  if (local || (!remote && !external))
    findings.push(...examineFolder(folder, keyIsSet || Boolean(local)));
  if (remote || local) {
    const answer = await askServer(connect({ data }));
    findings.push(...answer.findings);
    if (answer.examined || !external) return findings;
  } else if (!external) {
    const remedy = 'Start it with "playbus up", or set PLAYBUS_URL and PLAYBUS_API_KEY.';
    findings.push(found.warning('gateway', `No Playbus is running on ${folder}.`, remedy));
  }
  return settings ? [...findings, ...(await examineFromOutside(settings))] : findings;
}

function show(findings: Finding[]): void {
  printRows(
    findings.flatMap(({ check, status, message, remedy }) => [
      [styled(STYLES[status], status), check, message],
      ...(remedy ? [['', '', styled('cyan', `→ ${remedy}`)]] : []),
    ]),
  );
  const count = (kind: Finding['status']): string =>
    counted(findings.filter(({ status }) => status === kind).length, kind);
  print();
  print(`${count('fault')}, ${count('warning')}.`);
}

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('say what is wrong and how to mend it, whether or not Playbus is running')
    .option('--data <folder>', 'the data folder of a local "playbus up"')
    .action(async ({ data, json }: DoctorOptions) => {
      const findings = await diagnose(data);
      const healthy = !findings.some(({ status }) => status === 'fault');
      if (json) printJson({ healthy, findings });
      else show(findings);
      if (!healthy) process.exitCode = 1;
    });
}
