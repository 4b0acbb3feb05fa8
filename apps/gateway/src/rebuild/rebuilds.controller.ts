import { Body, Controller, Param } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  readRebuild,
  type Rebuild,
  SERVICE_NAMES,
  type ServiceName,
  startRebuild,
} from '@playbus/contracts';
import { BooleanField, ChoiceField, WorkspaceDto } from '../edge/dto';
import { type Access, Route } from '../edge/route';
import { Services } from '../edge/services';

/** A service's tables hold every workspace. */
const OPERATOR: Partial<Access> = { scopes: ['admin'], operatorOnly: true };

class ServiceDto extends WorkspaceDto {
  @ChoiceField(SERVICE_NAMES)
  service!: ServiceName;
}

class RebuildDto extends ServiceDto {
  @BooleanField({
    optional: true,
    description: 'Compare the tables with the log, and change nothing.',
  })
  dryRun?: boolean;
}

@Controller('rebuilds')
@ApiTags('Operations')
export class RebuildsController {
  constructor(private readonly services: Services) {}

  @Route('POST', '', "Compute a service's tables afresh from the log", { ...OPERATOR, status: 202 })
  start(@Body() { service, dryRun }: RebuildDto): Promise<Rebuild> {
    return this.services.ask(startRebuild(service), { dryRun: dryRun ?? false });
  }

  @Route('GET', ':service', "Follow a service's latest rebuild", OPERATOR)
  read(@Param() { service }: ServiceDto): Promise<Rebuild> {
    return this.services.ask(readRebuild(service), null);
  }
}
