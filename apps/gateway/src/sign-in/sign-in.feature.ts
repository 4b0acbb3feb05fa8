import type { Feature } from '@playbus/service';
import { CredentialsController } from './credentials.controller';
import { Doors } from './doors';
import { OpenIdController } from './open-id.controller';
import { SignInController } from './sign-in.controller';

export const signIn: Feature = {
  controllers: [SignInController, OpenIdController, CredentialsController],
  providers: [Doors],
};
