export { rules } from './catalog';
export { combine, type Diagnosis } from './combine';
export type { DiagnoseOptions } from './context';
export { diagnose } from './diagnose';
export { explanationLink } from './diagnostic';
export type { Diagnostic, Fix, Related, Severity, TextEdit } from './diagnostic';
export { isSecretKey, isSecretPath, MASK } from '../state/masking';
export { silencingFix } from './silence';
