export interface MonitoringSettings {
  /** Opens `/metrics`, and nothing else. */
  metricsToken?: string;
  /** Where spans go. Absent while tracing is off. */
  tracesUrl?: string;
}

type Read = (name: string, valid: (value: string) => boolean, rule: string) => string | undefined;

export function readMonitoringSettings(optional: Read): MonitoringSettings {
  const url = (name: string): string | undefined =>
    optional(
      name,
      (value) => /^https?:\/\/[^@?#]+$/i.test(value) && URL.canParse(value),
      'an http:// or https:// URL with no password or query',
    );
  return {
    metricsToken: optional(
      'PLAYBUS_METRICS_TOKEN',
      (token) => /^[!-~]{16,}$/.test(token),
      '16 or more characters, without spaces',
    ),
    tracesUrl: url('OTEL_EXPORTER_OTLP_ENDPOINT')?.replace(/(\/v1\/traces)?\/*$/, '/v1/traces'),
  };
}
