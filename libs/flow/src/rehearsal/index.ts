export { type Cue, mockResult, Rehearsal, rehearse, rehearseAsync, type Reply } from './rehearsal';
