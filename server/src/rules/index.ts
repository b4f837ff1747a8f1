export { rules } from './catalog';
export { combine, type Diagnosis } from './combine';
export { diagnose } from './diagnose';
export { explanationLink } from './diagnostic';
export type { Diagnostic, Fix, Severity, TextEdit } from './diagnostic';
export { silencingFix } from './silence';
