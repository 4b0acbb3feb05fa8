export { agentOf, builtInAgent } from './agents';
export { plainCredentials, verbNamesIn } from './check-capability';
export { serverOf, verbsOf } from './verbs';
