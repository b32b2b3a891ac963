declare const d3: typeof import("d3-hierarchy");

/** Only inside VS Code. */
declare const acquireVsCodeApi: undefined | (() => { postMessage(message: unknown): void });
