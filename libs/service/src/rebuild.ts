import { Controller, Inject, type OnModuleDestroy, type Type } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  readRebuild,
  type Rebuild,
  type Refusal,
  type ServiceName,
  startRebuild,
} from '@playbus/contracts';
import { type Projection, Rebuilder } from '@playbus/event-store';
import { DataSource } from 'typeorm';

export function rebuildController(service: ServiceName, projections: Projection[]): Type {
  @Controller()
  class RebuildController implements OnModuleDestroy {
    private readonly rebuilder: Rebuilder;

    constructor(@Inject(DataSource) database: DataSource) {
      this.rebuilder = new Rebuilder(service, database, projections);
    }

    onModuleDestroy(): Promise<void> {
      return this.rebuilder.close();
    }

    @Answers(startRebuild(service))
    start({ dryRun }: { dryRun: boolean }): Promise<Rebuild | Refusal> {
      return this.rebuilder.start(dryRun);
    }

    @Answers(readRebuild(service))
    read(): Promise<Rebuild | Refusal> {
      return this.rebuilder.read();
    }
  }
  return RebuildController;
}
