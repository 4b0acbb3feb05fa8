import type { Provider, Type } from '@nestjs/common';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { Storage } from './infrastructure';
import type { Settings } from './settings';

interface Parts extends Pick<Storage, 'tables' | 'migrations' | 'projections'> {
  controllers: Type[];
  providers: Provider[];
}

/** What one folder adds to its service. */
export interface Feature extends Partial<Parts> {
  /** Adds HTTP routes that are no controller's. */
  serve?(app: NestFastifyApplication, settings: Settings): void | Promise<void>;
}

export function partsOf(features: Feature[]): Parts {
  return {
    tables: features.flatMap(({ tables = [] }) => tables),
    migrations: features.flatMap(({ migrations = [] }) => migrations),
    projections: features.flatMap(({ projections = [] }) => projections),
    controllers: features.flatMap(({ controllers = [] }) => controllers),
    providers: features.flatMap(({ providers = [] }) => providers),
  };
}
