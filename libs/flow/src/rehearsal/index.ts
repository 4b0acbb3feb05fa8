export { type Cue, mockResult, Rehearsal, rehearse, rehearseAsync, type Reply } from './rehearsal';
export { nodesIn, overlayOutput } from './mock-outputs';
