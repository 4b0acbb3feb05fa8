import type { Feature } from '@playbus/service';
import { tracer } from '@playbus/telemetry';
import { countAnswers } from './count-answers';
import { DiagnosisController } from './diagnosis.controller';
import { InstallationGauges } from './installation-gauges';
import { traceRequests } from './trace-requests';

export const monitoring: Feature = {
  controllers: [DiagnosisController],
  providers: [InstallationGauges],
  serve(app) {
    const server = app.getHttpAdapter().getInstance();
    countAnswers(server.server);
    const active = tracer();
    if (active) traceRequests(server, active);
  },
};
