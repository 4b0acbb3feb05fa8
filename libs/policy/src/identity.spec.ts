import { SCOPES } from '@playbus/contracts';
import { checkGrant, checkUserChange, EVERYDAY_SCOPES } from './identity';

it.each([
  ['person', SCOPES, 'person', undefined],
  ['service', SCOPES, 'service', undefined],
  ['service', SCOPES, 'agent', undefined],
  ['service', SCOPES, 'person', 'person_required'],
  ['person', ['admin'], 'person', 'scope_not_held'],
  ['person', ['admin', 'hub-protocol.read'], 'service', 'scope_not_held'],
] as const)('a key of a %s with %j that lets in a %s gets %s', (maker, held, kind, code) => {
  const caller = { scopes: [...held], actor: { kind: maker, userId: 'ana' } };
  expect(checkGrant(caller, { scopes: EVERYDAY_SCOPES, kind }, 'do it')?.code).toBe(code);
});

it.each([
  ['operator', 'admin', false, undefined],
  ['operator', 'member', false, 'operator_is_admin'],
  ['operator', 'admin', true, 'operator_is_admin'],
  ['ana', 'member', true, undefined],
] as const)('making %s a %s, disabled: %s, gets %s', (handle, role, disabled, code) => {
  expect(checkUserChange({ handle, role, disabled })?.code).toBe(code);
});
