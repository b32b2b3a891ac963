// An explanation as HTML. It needs no script: `details` folds, and links run a command.

import type { Location } from "vscode-languageclient";
import { linkTo } from "../links";
import type { Explanation, Outcome, Proof, Step } from "../protocol";

const MARKS: Record<Outcome, string> = { holds: "✓", ambiguous: "?", fails: "✗" };

export function page(body: string, stylesheet: string, origin: string): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${origin}">
<link rel="stylesheet" href="${escape(stylesheet)}">
</head>
<body>${body}</body>
</html>`;
}

export function explanationHtml({ summary, location, proofs }: Explanation): string {
  const legend = (["holds", "ambiguous", "fails"] as const).map((outcome) => `<span>${mark(outcome)}${outcome}</span>`);
  return `<h1>${prose(summary)} ${link(location)}</h1>
<main>${proofs.map(proof).join("")}</main>
<footer>${legend.join("")}<span class="decisive">the step that decides</span></footer>`;
}

export function noticeHtml(text: string): string {
  return `<p role="status">${prose(text)}</p>`;
}

function proof({ solver, outcome, verdict, steps }: Proof): string {
  const heading = `<h2>${solver === "old" ? "Old" : "Next"} solver</h2>`;
  const result = `<p class="verdict">${mark(outcome)}<span>${prose(verdict)}</span></p>`;
  return `<section>${heading}${result}<div class="tree">${tree(steps)}</div></section>`;
}

/** Each run of routine steps becomes one fold. */
function tree(steps: Step[]): string {
  const runs: [Step, ...Step[]][] = [];
  for (const next of steps) {
    const last = runs.at(-1);
    if (next.noise && last?.[0].noise) {
      last.push(next);
    } else {
      runs.push([next]);
    }
  }
  return runs.map((run) => (run[0].noise ? routine(run) : step(run[0]))).join("");
}

function routine(steps: Step[]): string {
  const title = `${steps.length} routine ${steps.length === 1 ? "step" : "steps"}`;
  return `<details><summary class="step routine">${title}</summary>${steps.map(step).join("")}</details>`;
}

function step({ kind, text, outcome, location, decisive, noise, children }: Step): string {
  const label = kind === "candidate" ? `<span class="kind">candidate:</span> ` : "";
  const isError = decisive && outcome !== "holds";
  const sign = kind === "note" && !isError ? `<span class="mark">·</span>` : mark(outcome);
  const line = `${sign}<span>${label}${prose(text)} ${location ? link(location) : ""}</span>`;
  const classes = decisive ? "step decisive" : "step";
  if (children.length === 0) {
    return `<div class="${classes}">${line}</div>`;
  }
  const below = noise ? children.map(step).join("") : tree(children);
  return `<details${noise ? "" : " open"}><summary class="${classes}">${line}</summary>${below}</details>`;
}

function mark(outcome: Outcome): string {
  return `<span class="mark ${outcome}" role="img" aria-label="${outcome}">${MARKS[outcome]}</span>`;
}

function link(location: Location): string {
  const file = decodeURIComponent(location.uri.replace(/.*[/:]/, ""));
  return `<a href="${escape(linkTo(location))}" title="Go to the source">${escape(file)}:${location.range.start.line + 1}</a>`;
}

function prose(text: string): string {
  return escape(text).replace(/`([^`]+)`/g, "<code>$1</code>");
}

function escape(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
