//! An explanation as text: the answer, then the proof trees, old beside next.

use console::{Alignment, Style};
use opaque_insight::{Explanation, Outcome, Proof, ProofStep, ProofStepKind};

use super::locator::Locator;
use super::prose::count;

/// With less room than this for each, the trees go one under the other.
const NARROWEST_COLUMN: usize = 48;
const GUTTER: &str = " │ ";

#[derive(Clone, Copy)]
pub struct Layout {
    /// In terminal cells.
    pub width: usize,
    pub unfold_noise: bool,
    pub is_colored: bool,
}

impl Layout {
    /// For output whose reader's width is not known.
    pub const FOR_FILE: Self = Self { width: 140, unfold_noise: false, is_colored: false };
}

pub fn render(explanation: &Explanation, locator: &Locator<'_>, layout: Layout) -> String {
    let shared_width = layout.width.saturating_sub(console::measure_text_width(GUTTER)) / 2;
    let column = |proof, width| Column::of(proof, locator, Layout { width, ..layout });
    let trees = match &explanation.proofs[..] {
        [old, next] if shared_width >= NARROWEST_COLUMN => {
            side_by_side(&column(old, shared_width), &column(next, shared_width), shared_width)
        }
        proofs => proofs.iter().map(|proof| column(proof, layout.width).join("\n")).collect::<Vec<_>>().join("\n\n"),
    };
    let summary = Style::new().bold().force_styling(layout.is_colored).apply_to(&explanation.summary);
    let legend = "✓ holds   ? ambiguous   ✗ fails   ◀ the step that decides";
    format!("{summary}\n --> {}\n\n{trees}\n\n{legend}\n", locator.of(&explanation.span))
}

fn side_by_side(left: &[String], right: &[String], width: usize) -> String {
    let row = |index: usize| {
        let [left, right] = [left, right].map(|lines| lines.get(index).map_or("", String::as_str));
        format!("{}{GUTTER}{right}", console::pad_str(left, width, Alignment::Left, None)).trim_end().to_owned()
    };
    (0..left.len().max(right.len())).map(row).collect::<Vec<_>>().join("\n")
}

/// One solver's tree, as it is being laid out.
struct Column<'a> {
    locator: &'a Locator<'a>,
    layout: Layout,
    lines: Vec<String>,
}

impl<'a> Column<'a> {
    fn of(proof: &Proof, locator: &'a Locator<'a>, layout: Layout) -> Vec<String> {
        let mut column = Self { locator, layout, lines: Vec::new() };
        let heading = format!("{} solver: {}", proof.solver, proof.verdict);
        column.push(0, mark(proof.outcome), &heading, Style::new().bold());
        column.lines.push(String::new());
        column.steps(&proof.steps, 0);
        column.lines
    }

    fn steps(&mut self, steps: &[ProofStep], depth: usize) {
        let unfold_noise = self.layout.unfold_noise;
        let is_folded = |step: &ProofStep| step.is_noise && !unfold_noise;
        for run in steps.chunk_by(|step, next| is_folded(step) && is_folded(next)) {
            if is_folded(&run[0]) {
                self.push(depth, ("…", Style::new().dim()), &count(run.len(), "routine step"), Style::new().dim());
            } else {
                self.step(&run[0], depth);
            }
        }
    }

    fn step(&mut self, step: &ProofStep, depth: usize) {
        let (mark, mut text) = match step.kind {
            ProofStepKind::Goal => (mark(step.outcome), step.text.clone()),
            ProofStepKind::Candidate => (mark(step.outcome), format!("candidate: {}", step.text)),
            ProofStepKind::Note if step.is_decisive && step.outcome != Outcome::Holds => {
                (mark(step.outcome), step.text.clone())
            }
            ProofStepKind::Note => (("·", Style::new()), step.text.clone()),
        };
        if let Some(span) = &step.span {
            text += &format!(" ({})", self.locator.of(span).short());
        }
        if step.is_decisive {
            self.push(depth, mark, &format!("{text} ◀"), Style::new().bold());
        } else {
            self.push(depth, mark, &text, Style::new());
        }
        self.steps(&step.children, depth + 1);
    }

    fn push(&mut self, depth: usize, (mark, mark_style): (&str, Style), text: &str, style: Style) {
        let Layout { width, is_colored, .. } = self.layout;
        let indent = " ".repeat((2 * depth).min(width / 2));
        let options = textwrap::Options::new(width.saturating_sub(indent.len() + 2).max(1))
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        let (mark_style, style) = (mark_style.force_styling(is_colored), style.force_styling(is_colored));
        for (index, line) in textwrap::wrap(text, options).iter().enumerate() {
            let mark = mark_style.apply_to(if index == 0 { mark } else { " " });
            self.lines.push(format!("{indent}{mark} {}", style.apply_to(line)));
        }
    }
}

fn mark(outcome: Outcome) -> (&'static str, Style) {
    match outcome {
        Outcome::Holds => ("✓", Style::new().green()),
        Outcome::Ambiguous => ("?", Style::new().yellow()),
        Outcome::Fails => ("✗", Style::new().red()),
    }
}
