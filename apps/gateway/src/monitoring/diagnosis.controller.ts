import { Controller } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { Finding } from '@playbus/contracts';
import { examine, Settings } from '@playbus/service';
import { Route } from '../edge/route';

@Controller('diagnosis')
@ApiTags('Operations')
export class DiagnosisController {
  constructor(private readonly settings: Settings) {}

  @Route('GET', '', 'Say what is wrong with this installation, and how to mend it', {
    scopes: ['admin'],
    operatorOnly: true,
  })
  async read(): Promise<{ findings: Finding[] }> {
    return { findings: await examine(this.settings) };
  }
}
