export * from './checks';
export * from './entity';
export * from './event-data';
export * from './facet';
export * from './record';
export * from './relation';
export * from './spellings';
export * from './sort';
