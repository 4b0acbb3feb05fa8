export * from './fire';
export * from './gate';
export * from './held-fire';
export * from './lane-rules';
export * from './tick-fires';
export * from './ticks';
export * from './trigger-history';
export * from './wait';
