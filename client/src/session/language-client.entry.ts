// A bundle of its own, so that activation does not have to parse the library.
export { ErrorAction, LanguageClient, State, TransportKind } from 'vscode-languageclient/node';
