// Checks the Compose file and the Helm chart without a cluster. Needs docker-compose and helm on PATH.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Deployment } from 'kubernetes-models/apps/v1';
import { HorizontalPodAutoscaler } from 'kubernetes-models/autoscaling/v2';
import { Ingress } from 'kubernetes-models/networking.k8s.io/v1';
import { PodDisruptionBudget } from 'kubernetes-models/policy/v1';
import { Service } from 'kubernetes-models/v1';
import { parse, parseAllDocuments } from 'yaml';

const root = join(import.meta.dirname, '..');
const CHART = 'deploy/helm/playbus';
const MODELS = { Deployment, HorizontalPodAutoscaler, Ingress, PodDisruptionBudget, Service };
const PASSWORDS = ['POSTGRES_PASSWORD', 'NATS_PASSWORD', 'PLAYBUS_ADMIN_KEY', 'PLAYBUS_SECRET_KEY'];
const LEAST = ['existingSecret=playbus', 'image.repository=playbus'];
const MOST = [
  ...LEAST,
  'filesSecret=certificates',
  'ingress.enabled=true,ingress.host=playbus.example.com,ingress.tlsSecret=tls,ingress.className=web',
  'podMonitor.enabled=true,podMonitor.labels.team=ops',
  'services.gateway.autoscaling.enabled=false',
];

/**
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [settings]
 * @returns {string}
 */
function run(program, args, settings = {}) {
  const env = { PATH: process.env.PATH, HOME: process.env.HOME, ...settings };
  return execFileSync(program, args, { cwd: root, env, encoding: 'utf8', stdio: 'pipe' });
}

/**
 * @param {string[]} given The passwords that are set.
 * @returns {string}
 */
function compose(given) {
  const settings = Object.fromEntries(given.map((name) => [name, 'a'.repeat(64)]));
  return run('docker-compose', ['--env-file', '/dev/null', 'config'], settings);
}

/**
 * Lints and renders the chart, and holds each manifest to Kubernetes's schema.
 * @param {string[]} values
 * @returns {string[]} The services that it deploys.
 */
function deployed(values) {
  const flags = values.flatMap((value) => ['--set', value]);
  run('helm', ['lint', '--strict', CHART, ...flags]);
  const manifests = parseAllDocuments(run('helm', ['template', 'check', CHART, ...flags]))
    .map((document) => document.toJS())
    // The Prometheus Operator's kind is not among the models.
    .filter((manifest) => manifest && manifest.kind !== 'PodMonitor');
  for (const manifest of manifests) {
    new MODELS[/** @type {keyof typeof MODELS} */ (manifest.kind)](manifest).validate();
  }
  return manifests
    .filter(({ kind }) => kind === 'Deployment')
    .map(({ spec }) => spec.template.spec.containers[0].args[1]);
}

const containers = Object.entries(parse(compose(PASSWORDS)).services);
const services = containers.flatMap(([name, { build }]) => (build ? [name] : [])).sort();
for (const [name, { healthcheck }] of containers)
  assert(healthcheck, `${name} has no health check`);
for (const [setting, wanted] of Object.entries({
  PLAYBUS_RETENTION_DAYS: services,
  PLAYBUS_METRICS_TOKEN: services,
  OTEL_EXPORTER_OTLP_HEADERS: services,
  PLAYBUS_TRUSTED_PROXIES: ['gateway'],
  PLAYBUS_OIDC_CLIENT_SECRET: ['gateway'],
  PLAYBUS_ADMIN_KEY: ['governance'],
})) {
  const given = containers.filter(([, { environment = {} }]) => setting in environment);
  assert.deepEqual(given.map(([name]) => name).sort(), wanted, `Who is given ${setting}`);
}
for (const missing of PASSWORDS) {
  assert.throws(() => compose(PASSWORDS.filter((name) => name !== missing)), new RegExp(missing));
}
assert.match(readFileSync(join(root, 'deploy/Dockerfile'), 'utf8'), /^USER [1-9]\d*\b/m);

assert.deepEqual(deployed(LEAST), services);
assert.deepEqual(deployed(MOST), services);
assert.throws(() => run('helm', ['template', CHART]), /existingSecret/);
for (const credential of ['OTEL_EXPORTER_OTLP_HEADERS', 'PLAYBUS_SLACK_TOKEN']) {
  assert.throws(() => deployed([...LEAST, `settings.${credential}=x`]), /not in settings/);
}
console.log(`The Compose file and the chart are valid, each with ${services.length} services.`);
