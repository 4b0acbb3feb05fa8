import { type Answer, type Api, eventually, type Playbus, startPlaybus } from './harness';
import { type MockProvider, startMockProvider } from './harness/mock-provider';

let playbus: Playbus;
let provider: MockProvider;
let visitor: Api;

beforeAll(async () => {
  provider = await startMockProvider();
  playbus = await startPlaybus({ env: provider.settings });
  visitor = playbus.api.withKey(undefined).withHeaders({ 'x-playbus-console': '1' });
  await playbus.api.post('/workspaces', { name: 'annex' });
  for (const [handle, role] of Object.entries({
    ada: 'admin',
    bo: 'member',
    cy: 'member',
    di: 'member',
  })) {
    await playbus.api.post('/users', { handle, role, email: `${handle}@example.com` });
  }
});
afterAll(() => Promise.all([playbus.stop(), provider.stop()]));

const cookiesOf = ({ headers }: { headers: Headers }) =>
  headers
    .getSetCookie()
    .map((cookie) => cookie.split(';')[0])
    .join('; ');
const holding = (answer: Pick<Answer, 'headers'>) =>
  visitor.withHeaders({ cookie: cookiesOf(answer) });
const tokenFor = async (user: string) =>
  new URL((await playbus.api.post(`/users/${user}/sign-in-link`)).body.url).hash.slice(1);
const signedIn = async (user: string) =>
  holding(await visitor.post('/sign-in/link', { token: await tokenFor(user) }));
const setPassword = (api: Api, body: object) =>
  api.raw('PUT', '/me/password', JSON.stringify(body));
const untilOut = (api: Api) => eventually(async () => (await api.get('/me')).status === 401);

describe('a link', () => {
  it('works once, also when it is used twice at once, and its token is not in the action log', async () => {
    const { stdout } = await playbus.cli(['user', 'link', 'bo']);
    const token = /\/sign-in#(\S+)/.exec(stdout)![1];
    const answers = await Promise.all([1, 2].map(() => visitor.post('/sign-in/link', { token })));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 401]);
    const winner = answers.find(({ status }) => status === 200)!;
    expect(winner.headers.get('set-cookie')).toMatch(
      new RegExp(`^playbus_sign_in_${new URL(playbus.url).port}=.*HttpOnly; SameSite=Strict$`),
    );
    expect((await holding(winner).get('/me')).body).toMatchObject({
      user: { handle: 'bo' },
      operator: false,
    });
    const { text } = await playbus.api.get('/actions');
    expect(text).toContain('user.link');
    expect(text).not.toContain(token);
  });

  it("is an admin's to make, and for the operator only the operator's", async () => {
    const [admin, member] = [await signedIn('ada'), await signedIn('bo')];
    expect((await admin.post('/users/bo/sign-in-link')).status).toBe(200);
    expect((await admin.post('/users/operator/sign-in-link')).body.code).toBe('operator_only');
    expect((await member.post('/users/ada/sign-in-link')).status).toBe(403);
  });
});

describe('a cookie', () => {
  it("opens another workspace only if it is the operator's", async () => {
    const path = '/me?workspaceId=annex';
    expect((await (await signedIn('operator')).get(path)).body.workspace.name).toBe('annex');
    expect((await (await signedIn('ada')).get(path)).body.code).toBe('wrong_workspace');
  });

  it("writes only with the console's header", async () => {
    const bare = (await signedIn('ada')).withHeaders({ 'x-playbus-console': '' });
    expect((await bare.get('/me')).status).toBe(200);
    for (const answer of [
      await bare.post('/events', { type: 'door.opened' }),
      await bare.delete('/sign-in'),
      await bare.post('/sign-in/link', { token: await tokenFor('bo') }),
    ]) {
      expect(answer.body.code).toBe('not_from_console');
    }
  });

  it('follows a change of role, and ends at sign-out', async () => {
    const session = await signedIn('cy');
    expect((await session.get('/keys')).status).toBe(403);
    await playbus.api.patch('/users/cy', { role: 'admin' });
    await eventually(async () => (await session.get('/keys')).status === 200);
    await session.delete('/sign-in');
    await untilOut(session);
  });
});

describe('a password', () => {
  const email = 'DI@example.com';

  it('is set after a link, changed with the current one, and ends the other sign-ins', async () => {
    const first = await signedIn('di');
    expect((await setPassword(first, { password: 'short' })).status).toBe(400);
    expect((await setPassword(playbus.api, { password: 'a key cannot do this' })).status).toBe(403);
    expect((await setPassword(first, { password: 'seven green kettles' })).status).toBe(200);
    const second = holding(
      await visitor.post('/sign-in/password', { email, password: 'seven green kettles' }),
    );
    const password = 'eight blue kettles';
    expect((await setPassword(second, { password })).body.code).toBe('wrong_password');
    expect((await setPassword(second, { password, current: 'seven green kettles' })).status).toBe(
      200,
    );
    await untilOut(first);
    expect((await second.get('/me')).status).toBe(200);
    expect(
      (await visitor.post('/sign-in/password', { email, password: 'seven green kettles' })).status,
    ).toBe(401);
  });

  it('can be tried ten times', async () => {
    const wrong = { email: 'nobody@example.com', password: 'is it this one' };
    const answers = await Promise.all(
      Array.from({ length: 12 }, () => visitor.post('/sign-in/password', wrong)),
    );
    const limited = answers.filter(({ status }) => status === 429);
    expect(limited).toHaveLength(2);
    expect(Number(limited[0]!.headers.get('retry-after'))).toBeGreaterThan(0);
  });
});

describe('OpenID Connect', () => {
  const step = (url: string, cookie = '') =>
    fetch(url, { redirect: 'manual', headers: { cookie } });
  const verified = { email: 'Bo@example.com', email_verified: true };

  async function trip(
    claims: Record<string, unknown>,
    next = '/runs',
    alter = (url: string) => url,
  ) {
    provider.claims = claims;
    const begun = await step(
      `${playbus.url}/api/hub/sign-in/oidc?next=${encodeURIComponent(next)}`,
    );
    const granted = await step(begun.headers.get('location')!);
    return step(alter(granted.headers.get('location')!), cookiesOf(begun));
  }

  it('signs in the user with the verified address, and ends on a page of the console', async () => {
    const end = await trip(verified);
    expect(end.headers.get('location')).toBe(`${playbus.url}/runs`);
    expect((await holding(end).get('/me')).body.user.handle).toBe('bo');
    const astray = await trip(verified, '//elsewhere.example');
    expect(new URL(astray.headers.get('location')!).origin).toBe(playbus.url);
  });

  it.each([
    ['an unverified address', { email_verified: false }, 'unverified_email'],
    ["an address that is no user's", { email: 'guest@example.com' }, 'unknown_user'],
    ['another nonce', { nonce: 'stale' }, 'provider'],
    ["another client's token", { aud: 'other' }, 'provider'],
  ])('refuses %s', async (_, claims, code) => {
    const end = await trip({ ...verified, ...claims });
    expect(end.headers.get('location')).toBe(`${playbus.url}/sign-in?failed=${code}`);
    expect(cookiesOf(end)).not.toContain('sign_in');
  });

  it('gives a key no way to more scopes through a new user', async () => {
    const { key } = (await playbus.api.post('/keys', { kind: 'person', scopes: ['admin'] })).body;
    const user = { handle: 'me', role: 'member', email: 'me@example.com' };
    expect((await playbus.api.withKey(key).post('/users', user)).body.code).toBe('scope_not_held');
  });

  it('is closed to a disabled user, as every other way in is', async () => {
    const [email, password] = ['flo@example.com', 'a long walk by the canal'];
    await playbus.api.post('/users', { handle: 'flo', role: 'member', email });
    const flo = await signedIn('flo');
    await setPassword(flo, { password });
    const token = await tokenFor('flo');
    await playbus.api.patch('/users/flo', { disabled: true });
    await untilOut(flo);
    expect((await trip({ ...verified, email })).headers.get('location')).toContain('unknown_user');
    expect((await visitor.post('/sign-in/link', { token })).body.code).toBe('user_disabled');
    expect((await visitor.post('/sign-in/password', { email, password })).status).toBe(401);

    expect((await playbus.cli(['user', 'sign-out', 'flo'])).stdout).toContain('signed out');
    await playbus.api.patch('/users/flo', { disabled: false });
    expect((await flo.get('/me')).status).toBe(401);
  });

  it('refuses another state', async () => {
    const end = await trip(verified, '/', (url) => `${url}x`);
    expect(end.headers.get('location')).toContain('failed=provider');
  });
});

it("lets an admin end a user's sign-ins, links and password, but not the operator's", async () => {
  const [email, password] = ['eve@example.com', 'a long walk by the canal'];
  await playbus.api.post('/users', { handle: 'eve', role: 'member', email });
  const [eve, ada] = await Promise.all([signedIn('eve'), signedIn('ada')]);
  expect((await setPassword(eve, { password })).status).toBe(200);
  const token = await tokenFor('eve');
  const revoke = (api: Api, user: string) => api.raw('DELETE', `/users/${user}/sign-ins`);
  expect((await revoke(eve, 'ada')).status).toBe(403);
  expect((await revoke(ada, 'operator')).body.code).toBe('operator_only');

  expect((await revoke(ada, 'eve')).body).toEqual({ handle: 'eve' });
  await untilOut(eve);
  expect((await visitor.post('/sign-in/link', { token })).body.code).toBe('invalid_link');
  expect((await visitor.post('/sign-in/password', { email, password })).status).toBe(401);
  expect((await ada.get('/me')).status).toBe(200);
});

it("uses the public URL, and ends the operator's sign-ins with the admin key", async () => {
  const cookies = await Promise.all(
    ['operator', 'ada'].map(async (user) =>
      cookiesOf(await visitor.post('/sign-in/link', { token: await tokenFor(user) })),
    ),
  );
  await playbus.restart({
    env: { PLAYBUS_PUBLIC_URL: 'https://playbus.example', PLAYBUS_ADMIN_KEY: 'k'.repeat(40) },
  });
  const [operator, admin] = cookies.map((cookie) =>
    visitor.withHeaders({ cookie: cookie.replace(/\d+=/, `${new URL(playbus.url).port}=`) }),
  );
  expect((await operator!.get('/me')).status).toBe(401);
  const { url } = (await admin!.post('/users/bo/sign-in-link')).body;
  expect(url).toMatch(/^https:\/\/playbus\.example\/sign-in#/);
  const answer = await visitor.post('/sign-in/link', { token: url.split('#')[1] });
  expect(answer.headers.get('set-cookie')).toContain('; Secure');
});
