export * from '@playbus/records';
