import 'reflect-metadata';
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { PlaybusClient } from 'playbus/client';
import { Inlet } from './inlet';
import { ParcelsController } from './parcels.controller';
import { setting } from './setting';

@Module({
  controllers: [ParcelsController],
  providers: [
    { provide: Inlet, useFactory: Inlet.open },
    {
      provide: PlaybusClient,
      useFactory: (): PlaybusClient =>
        new PlaybusClient({ url: setting('PLAYBUS_URL'), key: setting('PLAYBUS_API_KEY') }),
    },
  ],
})
class DepotModule {}

async function main(): Promise<void> {
  const app = await NestFactory.create(DepotModule, new FastifyAdapter());
  await app.enableShutdownHooks().listen(process.env.PORT ?? 3000, '127.0.0.1');
  console.log(`The depot is at ${await app.getUrl()}`);
}

void main();
