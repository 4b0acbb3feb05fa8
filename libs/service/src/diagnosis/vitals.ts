import { Controller, Inject, type Type } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import { type Finding, readVitals, type ServiceName, type Vitals } from '@playbus/contracts';
import { DataSource } from 'typeorm';
import { Settings } from '../settings';
import { examineMail, examineModel } from './providers';

/** Asked of the service that uses the setting, since it may be the only one that has it. */
const OWN_CHECK: Partial<Record<ServiceName, (settings: Settings) => Promise<Finding>>> = {
  notifications: examineMail,
  execution: examineModel,
};

/** A slow query is no skew: PostgreSQL read its clock at some moment between ours. */
async function readSkew(database: DataSource): Promise<number> {
  const before = Date.now();
  const [{ now }] = await database.query<[{ now: Date }]>('SELECT clock_timestamp() AS now');
  return Math.max(before - now.getTime(), 0) + Math.min(Date.now() - now.getTime(), 0);
}

export function vitalsController(service: ServiceName): Type {
  @Controller()
  class VitalsController {
    constructor(
      @Inject(DataSource) private readonly database: DataSource,
      @Inject(Settings) private readonly settings: Settings,
    ) {}

    @Answers(readVitals(service))
    async read(): Promise<Vitals> {
      const finding = await OWN_CHECK[service]?.(this.settings);
      return { skewMs: await readSkew(this.database), findings: finding ? [finding] : [] };
    }
  }
  return VitalsController;
}
