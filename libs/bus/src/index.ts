export { connectNats, fitsMessage } from './connect';
export { ConsumesEvents, JetStreamServer } from './events/jetstream-server';
export { publisher } from './events/queue';
export { Loop } from './loop';
export { Bus } from './requests/bus';
export { RequestLost } from './requests/exchanges';
export { Answers, RequestServer } from './requests/request-server';
export { Wire } from './requests/wire';
export { joinWorkQueue } from './work-queue';
