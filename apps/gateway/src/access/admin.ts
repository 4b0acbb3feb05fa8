import type { Access } from '../edge/route';

export const ADMIN: Access = { scopes: ['admin'], role: 'admin' };
