//! Snapshots of what a user reads, one folder of programs for each question.

use std::fmt::Write;
use std::path::Path;

use opaque_insight::Hidden;

use crate::support::{Editor, with_editor};

/// Asks `question` of each program of a topic, with the offsets of its cursors.
fn check(topic: &str, question: impl Fn(&mut Editor, &[usize]) -> String + Sync) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/insight/cases").join(topic);
    let mut programs: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    programs.retain(|path| path.extension().is_some_and(|extension| extension == "rs"));
    programs.sort();
    assert!(!programs.is_empty());
    with_editor(|editor| {
        for program in programs {
            let cursors = editor.show(&std::fs::read_to_string(&program).unwrap());
            let answer = question(editor, &cursors);
            insta::with_settings!({snapshot_path => &folder, prepend_module_to_snapshot => false, omit_expression => true}, {
                insta::assert_snapshot!(program.file_stem().unwrap().to_str().unwrap(), answer);
            });
        }
    });
}

#[test]
fn types() {
    check("types", |editor, _| {
        let mut text = String::new();
        for opaque in editor.reveal() {
            let shown = editor.hidden(&opaque.hidden);
            writeln!(text, "{}: {shown}", opaque.owner).unwrap();
            match opaque.hidden {
                Hidden::Known(ty) if ty.exact != shown && ty.exact.len() < 400 => {
                    writeln!(text, "  exact: {}", ty.exact).unwrap()
                }
                _ => {}
            }
        }
        text
    });
}

#[test]
fn hovers() {
    check("hovers", |editor, cursors| {
        let hover_at = |&offset: &usize| match editor.workspace.hover(&editor.path, offset).unwrap() {
            Some(hover) => editor.hover_text(&hover),
            None => format!("nothing on line {}\n", editor.position(offset).0),
        };
        cursors.iter().map(hover_at).collect::<Vec<_>>().join("\n")
    });
}

#[test]
fn problems() {
    check("problems", |editor, _| {
        editor.problems_with_fixes().iter().map(|problem| editor.problem_text(problem)).collect::<Vec<_>>().join("\n")
    });
}

#[test]
fn explanations() {
    check("explanations", |editor, cursors| {
        let explain_at = |&offset: &usize| match editor.workspace.explain(&editor.path, offset, &[]).unwrap() {
            Some(explanation) => editor.explanation_text(&explanation),
            None => format!("nothing on line {}\n", editor.position(offset).0),
        };
        cursors.iter().map(explain_at).collect::<Vec<_>>().join("\n")
    });
}

#[test]
fn navigation() {
    check("navigation", |editor, cursors| {
        let path = editor.path.clone();
        let mut text: String =
            editor.workspace.lenses(&path).unwrap().iter().map(|lens| editor.lens_text(lens)).collect();
        for hint in editor.workspace.inlay_hints(&path, 0..editor.text.len()).unwrap() {
            writeln!(text, "hint {} {}", editor.place(&hint.span), hint.hidden).unwrap();
        }
        for &offset in cursors {
            writeln!(text, "from line {}", editor.position(offset).0).unwrap();
            for defining in editor.workspace.defining_uses(&path, offset).unwrap() {
                writeln!(text, "  defining use {}", editor.place(&defining.span)).unwrap();
            }
            for definition in editor.workspace.hidden_type_definitions(&path, offset).unwrap() {
                writeln!(text, "  definition {}", editor.place(&definition)).unwrap();
            }
        }
        text
    });
}
