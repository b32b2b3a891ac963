//! Text as it is while someone types, and as editors save it.

use opaque_insight::{Hidden, Scope, Solver};

use crate::programs::{fixtures, show};
use crate::support::{Editor, with_editor};

const PREFIXES_PER_PROGRAM: usize = 3;

/// A sample of prefixes, unless `$EVERY_PREFIX` is set.
#[test]
fn no_prefix_of_a_program_causes_a_panic() {
    with_editor(|editor| {
        // The workspace catches panics, so only the hook can see them all.
        let panics = crate::support::count_panics_of_this_thread();
        let mut random = fastrand::Rng::with_seed(7);
        for fixture in fixtures() {
            show(editor, &fixture, Solver::Old, true);
            let text = fixture.bare_text();
            let mut ends: Vec<usize> = text.char_indices().map(|(at, _)| at).collect();
            if std::env::var_os("EVERY_PREFIX").is_none() {
                ends = random.choose_multiple(ends, PREFIXES_PER_PROGRAM);
            }
            for end in ends {
                editor.type_in(&text[..end]);
                ask_everything(editor, random.usize(..=end));
                assert_eq!(panics(), 0, "{} up to byte {end}:\n{}", fixture.name(), editor.text);
            }
        }
    });
}

fn ask_everything(editor: &mut Editor, offset: usize) {
    let Editor { workspace, path, .. } = editor;
    workspace.reveal(Scope::File(path)).unwrap();
    workspace.problems(Scope::File(path)).unwrap();
    workspace.lenses(path).unwrap();
    workspace.inlay_hints(path, 0..usize::MAX).unwrap();
    opaque_fixes::rewrites(workspace, path, 0..usize::MAX).unwrap();
    workspace.hover(path, offset).unwrap();
    workspace.explain(path, offset, &[]).unwrap();
    workspace.hidden_type_definitions(path, offset).unwrap();
}

#[test]
fn any_sequence_of_edits_ends_with_the_answers_of_a_fresh_start() {
    const VALUES: [&str; 8] =
        ["1u8", "\"text\"", "vec![1u8]", "std::rc::Rc::new(1u8)", "a()", "(b(), 1u8)", "None", "missing("];
    let program = |[a, b, c]: [usize; 3]| {
        let [a, b, c] = [a, b, c].map(|index| VALUES[index]);
        format!(
            "fn send(_: impl Send) {{}}\nfn a() -> impl Sized {{ {a} }}\nfn b() -> impl Sized {{ {b} }}\n\
             fn c() -> impl Sized {{ send(b()); {c} }}\n"
        )
    };
    with_editor(|editor| {
        let mut random = fastrand::Rng::with_seed(11);
        let mut chosen = [0; 3];
        for _ in 0..6 {
            let mut edited = String::new();
            for _ in 0..5 {
                chosen[random.usize(..3)] = random.usize(..VALUES.len());
                editor.type_in(&program(chosen));
                edited = answers(editor);
            }
            with_editor(|fresh| {
                fresh.type_in(&program(chosen));
                assert_eq!(edited, answers(fresh), "{}", fresh.text);
            });
        }
    });
}

#[test]
fn any_sequence_of_edits_to_signatures_ends_with_the_answers_of_a_fresh_start() {
    const ITEMS: [&[&str]; 4] = [
        &[
            "fn make() -> u8 { 1 }",
            "fn make() -> impl Copy { 'x' }",
            "fn make<T: Default>() -> T { T::default() }",
            "fn other() {}",
        ],
        &["", "fn clone(&self) -> u16 { 1 }", "fn clone(&self) -> impl Sized { self }", "async fn clone(&self) {}"],
        &["fn take(_: impl Sized) {}", "fn take(_: impl Send + 'static) {}", "fn take(_: impl Copy) {}"],
        &["u8", "std::rc::Rc<u8>"],
    ];
    let program = |chosen: [usize; 4]| {
        let [make, clone, take, field] = [0, 1, 2, 3].map(|nth| ITEMS[nth][chosen[nth]]);
        format!(
            "mod inner {{ pub {make} }}\nuse inner::*;\nuse inner::make as renamed;\n#[derive(Clone)] struct Pit({field});\n\
             impl Pit {{ {clone} }}\n{take}\nfn a() -> impl Sized {{ renamed() }}\n\
             fn b(pit: &Pit) -> impl Sized {{ pit.clone() }}\nfn c(pit: Pit) {{ take(b(&pit)); take(a()) }}\n",
        )
    };
    with_editor(|editor| {
        let (mut random, mut chosen) = (fastrand::Rng::with_seed(5), [0; 4]);
        for _ in 0..12 {
            for _ in 0..2 {
                let nth = random.usize(..ITEMS.len());
                chosen[nth] = random.usize(..ITEMS[nth].len());
                editor.type_in(&program(chosen));
                // Each edit finds some bodies checked, and others last checked before the one before.
                editor.workspace.hover(&editor.path, editor.text.rfind("impl Sized").unwrap()).unwrap();
            }
            let edited = answers(editor);
            with_editor(|fresh| {
                fresh.type_in(&program(chosen));
                assert_eq!(edited, answers(fresh), "{}", fresh.text);
            });
        }
    });
}

fn answers(editor: &mut Editor) -> String {
    let answers = format!("{:#?}", (editor.reveal(), editor.problems()));
    answers.replace(format!("{:?}", editor.folder()).trim_matches('"'), "")
}

#[test]
fn a_half_typed_function_leaves_the_others_their_answers() {
    with_editor(|editor| {
        editor.show("fn first() -> impl Sized { 1u8 }\nfn half() -> impl Sized { let x = first(). }\nfn last() -> impl Sized { 'x' }");
        let hidden: Vec<_> = editor.reveal().into_iter().map(|opaque| editor.hidden(&opaque.hidden)).collect();
        assert_eq!([&hidden[0], &hidden[2]], ["u8", "char"]);
        assert_eq!(editor.problems(), []);
    });
}

#[test]
fn no_keystroke_in_one_function_takes_an_answer_from_another() {
    const TYPED: &str =
        "let pit = Pit { n: \"é {\".len() };\n        match pit.n { 0 => { /* } */ } _ => println!(r#\"{}\"#, '}') }";
    const PLACES: [(&str, &str); 3] = [
        ("fn half() {\n    ", "\n}\n"),
        ("fn half() { ", " }\n"),
        ("impl Pit {\n    fn half() {\n        ", "\n    }\n}\n"),
    ];
    const LATER: &str =
        "impl Pit {\n    fn name() -> impl Sized {\n        \"pit\"\n    }\n}\nfn last() -> impl Sized { 'x' }\n";
    with_editor(|editor| {
        for (before, after) in PLACES {
            for (end, _) in TYPED.char_indices() {
                let first = "struct Pit { n: usize }\nfn first() -> impl Sized { last(); 1u8 }\n";
                editor.type_in(&format!("{first}{before}{}{after}{LATER}", &TYPED[..end]));
                let hidden: Vec<_> = editor.reveal().into_iter().map(|opaque| editor.hidden(&opaque.hidden)).collect();
                assert_eq!(hidden, ["u8", "&'static str", "char"], "{}", editor.text);
                assert_eq!(editor.problems(), [], "{}", editor.text);
            }
        }
    });
}

#[test]
fn a_byte_order_mark_and_crlf_change_no_position_and_fixes_keep_them() {
    let clean = "#![feature(type_alias_impl_trait)] fn f() -> impl Sized { /* é😀 */ || () }\n\
                 type A = impl Sized;\n    fn g() -> A {}\n";
    with_editor(|editor| {
        editor.show(&format!("\u{feff}{}", clean.replace('\n', "\r\n")));
        let Hidden::Known(closure) = &editor.reveal()[0].hidden else { panic!("unknown") };
        assert_eq!(closure.exact, "{closure@case.rs:1:68}");
        let fix = editor.problems_with_fixes().remove(0).fixes.remove(0);
        assert!(editor.fixed(&fix).ends_with("\r\n    #[define_opaque(A)]\r\n    fn g() -> A {}\r\n"));
    });
}

#[test]
fn places_outside_the_text_have_no_answer() {
    with_editor(|editor| {
        editor.show("fn é() -> impl Sized {}");
        for offset in [4, 1000, usize::MAX] {
            assert_eq!(editor.workspace.hover(&editor.path, offset), Ok(None));
        }
        assert_eq!(editor.workspace.lenses(&editor.folder().join("absent.rs")), Ok(Vec::new()));
    });
}

#[test]
fn a_hidden_type_that_doubles_through_64_functions_is_cut_short() {
    let doubling =
        |level: usize| format!("fn f{level}<T: Copy>(x: T) -> impl Copy {{ (f{0}((x, x)), x) }}\n", level - 1);
    let program = format!("fn f0<T: Copy>(x: T) -> impl Copy {{ x }}\n{}", (1..=64).map(doubling).collect::<String>());
    with_editor(|editor| {
        editor.show(&program);
        let hover = editor.workspace.hover(&editor.path, program.rfind("impl").unwrap()).unwrap().unwrap();
        let text = editor.hover_text(&hover);
        assert!(text.contains("= (impl Copy, T)") && text.contains("(cut short)") && text.contains("limit"), "{text}");
        assert!(text.len() < 50_000);
    });
}
