import type { RouteObject } from 'react-router';
import { ChatPage } from './chat-page';

export const routes: RouteObject[] = [{ path: '/chat', element: <ChatPage /> }];
