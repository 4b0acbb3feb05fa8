export { agentOf, builtInAgent } from './agents';
export { plainCredentials, verbNamesIn } from './check-capability';
export { secretIn, serverOf, verbsOf } from './verbs';
