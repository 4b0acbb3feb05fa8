export { builtInVerbs, isBuiltInVerb } from './built-in';
export { httpVerbRequest, shapeResponse } from './http-verb';
export { notEnabled, resolveCall, type ResolvedCall } from './resolve-call';
