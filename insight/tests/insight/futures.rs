//! What a future holds across an await, against rustc: each body is `Send` for both, or for neither.

use std::collections::HashSet;

use opaque_insight::{Holds, Solver};

use crate::support::{Editor, with_editor};

const PRELUDE: &str = "\
use std::{rc::Rc, sync::Mutex, cell::{Cell, RefCell}};
async fn pause() {}
async fn number() -> u8 { 0 }
async fn show(_: String) {}
fn rc() -> Rc<u8> { Rc::new(0) }
fn pointer() -> *const u8 { &0 }
fn maybe() -> Option<Rc<u8>> { None }
fn fallible() -> Result<u8, Rc<u8>> { Ok(0) }
fn flag() -> bool { true }
fn look<T>(_: &T) -> u8 { 0 }
fn both<A, B>(_: A, _: B) {}
fn send(_: impl Send) {}
struct Pair { shared: Rc<u8>, plain: u8 }
fn pair() -> Pair { Pair { shared: rc(), plain: 0 } }
static LOCK: Mutex<u8> = Mutex::new(0);
";

const BODIES: &[&str] = &[
    "let a = rc(); pause().await;",
    "let a = rc(); drop(a); pause().await;",
    "let a = rc(); look(&a); drop(a); pause().await;",
    "let mut a = rc(); a = rc(); drop(a); pause().await;",
    "let a = rc(); if flag() { drop(a); } pause().await;",
    "let a = rc(); if flag() { drop(a); } else { return; } pause().await;",
    "let a; pause().await; a = rc();",
    "let _ = rc(); pause().await;",
    "{ let a = rc(); } pause().await;",
    "let p = pointer(); pause().await;",
    "let p = pointer(); pause().await; drop(p);",
    "let p = pointer(); look(&p); pause().await;",
    "let mut p = pointer(); pause().await; p = pointer(); drop(p);",
    "let p = pointer(); while flag() { drop(p); pause().await; }",
    "let p = pointer(); unsafe { look(&*p) }; pause().await;",
    "let both = pair(); drop(both.shared); pause().await;",
    "let Pair { plain, .. } = pair(); pause().await;",
    "let Pair { ref plain, .. } = pair(); pause().await;",
    "let plain = &pair().plain; pause().await;",
    "let plain = pair().plain; pause().await;",
    "let boxed = Box::new(rc()); drop(*boxed); pause().await;",
    "both(rc(), number().await);",
    "both(number().await, rc());",
    "both(look(&rc()), number().await);",
    "both(look(&pointer()), number().await);",
    "both(pointer().is_null(), number().await);",
    "both(look(&None::<*const u8>), number().await);",
    "both({ look(&rc()) }, number().await);",
    "both(*rc() + 1, number().await);",
    "(pointer(), number().await);",
    "let same = rc() == Rc::new(number().await);",
    "let mut cells = Cell::new(0); *cells.get_mut() += 1; pause().await;",
    "let cell = Cell::new(0); let borrowed = &cell; pause().await;",
    "let cell = Cell::new(0); let borrowed = &cell; pause().await; borrowed.get();",
    "let cell = RefCell::new(0); let read = cell.borrow(); pause().await;",
    "*LOCK.lock().unwrap() = number().await;",
    "*LOCK.lock().unwrap() += number().await;",
    "if *LOCK.lock().unwrap() == 0 { pause().await; }",
    "while look(&rc()) == 0 { pause().await; }",
    "let yes = look(&rc()) == 0 && number().await == 0;",
    "match *LOCK.lock().unwrap() { 0 => pause().await, _ => {} }",
    "match maybe() { Some(a) => { drop(a); pause().await } None => {} }",
    "match maybe() { a => { drop(a); pause().await } }",
    "match maybe() { a if flag() => { drop(a); pause().await } _ => {} }",
    "match pointer() { p => pause().await }",
    "if let Some(_) = maybe() { pause().await; }",
    "if let Some(_) = maybe() {} else { pause().await; }",
    "let Some(_) = maybe() else { pause().await; return }; pause().await;",
    "while let Some(_) = maybe() {} pause().await;",
    "for _ in maybe() { pause().await; }",
    "for _ in maybe() {} pause().await;",
    "loop { let a = rc(); if flag() { break; } } pause().await;",
    "loop { pause().await; let a = rc(); if flag() { continue; } }",
    "'out: { let a = rc(); if flag() { break 'out; } } pause().await;",
    "let a = rc(); panic!(); pause().await;",
    "let a = rc(); let moves = move || drop(a); moves(); pause().await;",
    "let p = pointer(); let reads = || p.is_null(); reads(); pause().await;",
    "let inner = async { let a = rc(); pause().await; };",
    "async { let a = rc(); pause().await; }.await;",
    "let call = async |a: Rc<u8>| {}; call(rc()).await;",
    "let outcome: Result<(), Rc<u8>> = async { both(fallible()?, number().await); Ok(()) }.await;",
    "let outcome: Result<(), Rc<u8>> = async { let n = fallible()?; pause().await; Ok(()) }.await;",
    "show(format!(\"{}\", rc())).await;",
    "both(format_args!(\"{}\", look(&0)).to_string(), number().await);",
    "println!(\"{} {}\", rc(), number().await);",
    "println!(\"{}\", rc()); pause().await;",
    "let pinned = std::pin::pin!(rc()); pause().await; look(&pinned);",
];

#[test]
fn chosen_bodies_agree_with_rustc() {
    with_editor(|editor| assert_eq!(compare(editor, BODIES), 2 * BODIES.len()));
}

#[test]
fn generated_bodies_agree_with_rustc() {
    let mut random = fastrand::Rng::with_seed(3);
    let start = |random: &mut fastrand::Rng| random.choice(["rc()", "pointer()", "maybe()"]).unwrap();
    let bodies: Vec<String> = (0..150)
        .map(|_| format!("let make = || {}; {}", start(&mut random), block(&mut random, 2, "let mut x = make();")))
        .collect();
    let bodies: Vec<&str> = bodies.iter().map(String::as_str).collect();
    with_editor(|editor| assert!(compare(editor, &bodies) > bodies.len()));
}

/// Statements about `x`, which is not `Send`.
fn block(random: &mut fastrand::Rng, depth: usize, start: &str) -> String {
    const SIMPLE: [&str; 10] = [
        "pause().await;",
        "pause().await;",
        "drop(x);",
        "drop(x); x = make();",
        "look(&x);",
        "let mut x = make();",
        "let x = 0u8; let mut x = make(); drop(x); let mut x = make();",
        "both(look(&make()), ());",
        "if flag() { return; }",
        "let y = x; drop(y);",
    ];
    let mut statement = |_| {
        let kind = random.usize(..SIMPLE.len() + if depth > 0 { 5 } else { 0 });
        let mut inner = || block(random, depth - 1, "");
        match kind.checked_sub(SIMPLE.len()) {
            None => SIMPLE[kind].to_owned(),
            Some(0) => inner(),
            Some(1) => format!("if flag() {} else {}", inner(), inner()),
            Some(2) => format!("loop {{ {} if flag() {{ break; }} {} }}", inner(), inner()),
            Some(3) => format!("match make() {{ mut x => {} }}", inner()),
            Some(_) => format!("if let true = flag() {{ {} return; }}", inner()),
        }
    };
    format!("{{ {start} {} }}", (0..depth + 1).map(&mut statement).collect::<Vec<_>>().join(" "))
}

/// Under both editions whose temporaries differ. Gives the number of answers compared: a body that does not compile
/// is left out.
fn compare(editor: &mut Editor, bodies: &[&str]) -> usize {
    let mut compared = 0;
    let mut wrong = Vec::new();
    for edition in [2021, 2024] {
        let mut program = format!("//@ edition: {edition}\n{PRELUDE}");
        let first_line = program.lines().count() + 1;
        for (index, body) in bodies.iter().enumerate() {
            program += &format!("async fn case{index}() {{ {body} }}\nfn probe{index}() {{ send(case{index}()) }}\n");
        }
        let complaints = editor.rustc(&program, Solver::Old).unwrap_err();
        let line_of = |error: &str| error.split(".txt:").nth(1)?.split(':').next()?.parse().ok();
        let rejected: HashSet<usize> = format!("\n{complaints}").split("\nerror").filter_map(line_of).collect();
        editor.show(&program);
        let cases = editor.reveal().into_iter().filter(|opaque| opaque.owner.starts_with("case"));
        for ((line, body), opaque) in (first_line..).step_by(2).zip(bodies).zip(cases) {
            if rejected.contains(&line) {
                continue;
            }
            compared += 1;
            match (&opaque.auto_traits[0].holds, rejected.contains(&(line + 1))) {
                (Holds::Yes, false) | (Holds::No(_), true) => {}
                (ours, _) => wrong.push(format!("{edition}: {body}\n    {ours:?}")),
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    compared
}
