import type { Feature } from '@playbus/service';
import { Attempts } from './attempts';
import { CreateSignIns1799000900000 } from './create-sign-ins.migration';
import { PasswordsController } from './passwords.controller';
import { SignIns } from './sign-ins';
import { SignInsController } from './sign-ins.controller';

export const signIn: Feature = {
  migrations: [CreateSignIns1799000900000],
  controllers: [SignInsController, PasswordsController],
  providers: [Attempts, SignIns],
};
