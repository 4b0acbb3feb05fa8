export { readAtScrape, scrape, SCRAPE_TYPE, watchProcess } from './scrape';
export { Durations, Tally } from './instruments';
export { type Span, startTracing, tracer, type Tracer } from './tracing';
