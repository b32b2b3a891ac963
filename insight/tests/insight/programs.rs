//! Every program of `test-fixtures/programs`, against what rustc says about it.

use opaque_fixtures::{Answers, Difference, Error, Fixture, HiddenType};
use opaque_insight::{Hidden, Opaque, Options, Problem, Rules, Severity, Solver, Span};

use crate::support::{Editor, with_editor};

/// The programs in which the embedded std leaves a hidden type or an error open. It cannot tell that one of std's types
/// lacks an impl or a method.
const UNDECIDED: &[&str] = &[
    "aliases/inherent_method_on_argument.rs",
    "async/forgotten_await.rs",
    "async/question_mark_without_result.rs",
    "bounds/hidden_type_lacks_trait.rs",
    "bounds/neither_opaque_nor_hidden_type_meets.rs",
    "bounds/stray_semicolon.rs",
    "inference/errors_do_not_hide_each_other.rs",
    "inference/intrinsic_result.rs",
    "inference/placeholder_body.rs",
    "methods/caller_uses_hidden_method.rs",
    "methods/inherent_after_definition.rs",
    "methods/inherent_before_definition.rs",
    "operators/opaque_on_the_right.rs",
    "rules_2023/hidden_type_misses_bound.rs",
    "try/recursive_error_passes_through.rs",
];

/// The embedded std may leave an answer open, but never makes one wrong. `xtask fixtures --product` asks for every
/// answer, on the real std.
#[test]
fn the_embedded_std_gives_no_wrong_answer() {
    with_editor(|editor| {
        let mut failures = Vec::new();
        for fixture in &fixtures() {
            let mut undecided = Vec::new();
            for solver in Solver::BOTH {
                show(editor, fixture, solver, false);
                let differences = fixture.expected(solver).differences(&answers(editor), solver);
                for difference in differences {
                    let list = if is_silence(&difference) { &mut undecided } else { &mut failures };
                    list.push(format!("{} [{solver}]: {difference}", fixture.name()));
                }
            }
            match UNDECIDED.contains(&fixture.name().as_str()) {
                true if undecided.is_empty() => failures.push(format!("{} is listed, and decided", fixture.name())),
                true => {}
                false => failures.extend(undecided),
            }
        }
        assert!(failures.is_empty(), "{}\n{} differences", failures.join("\n"), failures.len());
    });
}

fn is_silence(difference: &Difference) -> bool {
    match difference {
        Difference::HiddenType { found, .. } => found.is_none(),
        Difference::Verdict { expected, found } => found.iter().all(|ours| expected.iter().any(|it| ours.covers(it))),
    }
}

/// A warning about the next solver appears exactly where rustc's two solvers differ.
#[test]
fn programs_are_warned_about_only_where_the_solvers_differ() {
    with_editor(|editor| {
        let mut failures = Vec::new();
        for fixture in fixtures() {
            let [old, next] = Solver::BOTH.map(|solver| fixture.expected(solver));
            if !old.errors.is_empty() {
                continue;
            }
            show(editor, &fixture, Solver::Old, true);
            let warnings: Vec<_> = editor.problems().into_iter().filter(|problem| problem.breaks_under_next).collect();
            let is_respelled = old.hidden_types != next.hidden_types;
            let is_right =
                if next.errors.is_empty() { warnings.is_empty() || is_respelled } else { !warnings.is_empty() };
            if !is_right {
                let messages: Vec<_> = warnings.into_iter().map(|warning| warning.message).collect();
                failures.push(format!("{}: {messages:?}", fixture.name()));
            }
        }
        assert!(failures.is_empty(), "{}", failures.join("\n"));
    });
}

/// Those whose names contain `$FIXTURE`, grouped by edition, since a change of edition loads the project again.
pub fn fixtures() -> Vec<Fixture> {
    let wanted = std::env::var("FIXTURE").unwrap_or_default();
    let mut fixtures = Fixture::all().unwrap();
    fixtures.retain(|fixture| fixture.name().contains(&wanted));
    fixtures.sort_by_key(|fixture| fixture.edition);
    assert!(!fixtures.is_empty());
    fixtures
}

pub fn show(editor: &mut Editor, fixture: &Fixture, solver: Solver, compare_solvers: bool) {
    let rules = if fixture.rules == opaque_fixtures::Rules::Of2023 { Rules::Of2023 } else { Rules::Current };
    let options = Options { solver: Some(solver), compare_solvers, rules, ..editor.options(&fixture.text) };
    editor.workspace.set_options(options).unwrap();
    editor.type_in(&fixture.text);
}

fn answers(editor: &mut Editor) -> Answers {
    let (opaques, problems) = (editor.reveal(), editor.problems());
    let hidden_type = |opaque: Opaque| {
        let (line, column) = editor.position(opaque.span.range.start);
        match opaque.hidden {
            Hidden::Known(text) => Some(HiddenType { line, column, ty: text.exact }),
            Hidden::Unknown(_) | Hidden::PerImpl => None,
        }
    };
    let line = |span: Span| editor.position(span.range.start).0;
    let error = |Problem { span, code, message, notes, .. }| {
        let note_lines =
            notes.into_iter().filter_map(|note| note.span).filter(|it| it.path == span.path).map(line).collect();
        Error { line: line(span), code, message, note_lines }
    };
    Answers {
        hidden_types: opaques.into_iter().filter_map(hidden_type).collect(),
        errors: problems.into_iter().filter(|problem| problem.severity == Severity::Error).map(error).collect(),
    }
}
