// The server's extensions to LSP, as docs/protocol.md gives them.

import type { Location } from "vscode-languageclient";

export const NAME = "opaque-lsp";
export const SHOW_LOCATIONS = "opaque-lsp.showLocations";
export const EXPLAIN = "opaque-lsp.explain";
export const SHOW_FUTURE = "opaque-lsp.showFuture";
export const VERIFY = "opaque-lsp.verify";
export const EXPLAIN_REQUEST = "opaque-lsp/explain";
export const FUTURE_REQUEST = "opaque-lsp/future";
export const STATUS_NOTIFICATION = "opaque-lsp/status";

export type Solver = "old" | "next";
export type Outcome = "holds" | "ambiguous" | "fails";

export interface Status {
  state: "loading" | "ready";
  health: "ok" | "warning" | "error";
  solver: Solver | null;
  message: string | null;
  coverage?: { checked: number; skipped: number };
  skippedBodies?: SkippedBody[];
}

export interface SkippedBody {
  location: Location;
  reason: string;
}

export interface Explanation {
  summary: string;
  location: Location;
  proofs: Proof[];
}

export interface Proof {
  solver: Solver;
  outcome: Outcome;
  verdict: string;
  steps: Step[];
}

export interface Step {
  kind: "goal" | "candidate" | "note";
  text: string;
  outcome: Outcome;
  location: Location | null;
  decisive: boolean;
  noise: boolean;
  children: Step[];
}
