export * from '@playbus/firing';
