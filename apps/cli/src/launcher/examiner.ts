/** The doctor's checks of settings and servers are in the services' bundle, beside the drivers. */
export function loadExaminer(): Promise<typeof import('./hosted-services')> {
  return import('./hosted-services');
}
