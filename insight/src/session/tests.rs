//! What no answer shows: which bodies are checked again.

use std::path::Path;
use std::sync::Arc;

use opaque_frontend::Project;
use opaque_solver::DefId;
use opaque_typeck::CheckedBody;

use super::Session;
use super::parts::STACK_SIZE;
use crate::analysis::Analysis;
use crate::{Cancel, Options};

const PROGRAM: &str = "
fn edited() -> impl Sized { 1u8 }
fn needs_send(_: impl Send) {}
fn relies_on_its_hidden_type() { needs_send(edited()) }
fn only_calls_it() -> impl Sized { edited() }
fn unrelated() -> impl Sized { 'x' }
";

fn with_session(test: impl FnOnce(&mut Session, &Path) + Send + 'static) {
    let run = || {
        let folder = tempfile::TempDir::new().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        let options = Options { embedded_std: true, cache_dir: Some(root.join("cache")), ..Options::default() };
        let project = Project::open(&root, options.for_loading(), Cancel::default(), Arc::new(|_| {})).unwrap();
        let (mut session, path) = (Session::new(project, options, &root), root.join("case.rs"));
        session.project.set_text(&path, PROGRAM);
        test(&mut session, &path);
    };
    std::thread::Builder::new().stack_size(STACK_SIZE).spawn(run).unwrap().join().unwrap();
}

fn checked_bodies(session: &mut Session, path: &Path) -> Vec<(String, Arc<CheckedBody>)> {
    let check = |cx: &Analysis<'_>, item: DefId| (cx.name(item), cx.engine(item).checked_body(item));
    session
        .ask(opaque_frontend::Focus::File(path), |cx| {
            cx.source
                .items_of_file(path)
                .into_iter()
                .filter(|&item| cx.program.has_body(item))
                .map(|item| check(cx, item))
                .collect()
        })
        .unwrap()
}

fn rechecked_after(session: &mut Session, path: &Path, old: &str, new: &str) -> Vec<String> {
    session.project.set_text(path, PROGRAM);
    let before = checked_bodies(session, path);
    session.project.set_text(path, &PROGRAM.replace(old, new));
    let is_kept = |body: &Arc<CheckedBody>| before.iter().any(|(_, earlier)| Arc::ptr_eq(earlier, body));
    checked_bodies(session, path).into_iter().filter(|(_, body)| !is_kept(body)).map(|(name, _)| name).collect()
}

#[test]
fn an_edit_rechecks_only_the_bodies_that_read_it() {
    with_session(|session, path| {
        let mut rechecked = |old, new| rechecked_after(session, path, old, new);
        assert_eq!(rechecked("1u8", "\n(1u8, 2u8)"), ["edited"]);
        assert_eq!(rechecked("impl Send", "impl Sync"), ["needs_send", "relies_on_its_hidden_type"]);
        assert_eq!(rechecked("fn unrelated", "fn added() {} fn unrelated"), ["added"]);
        assert_eq!(rechecked("fn unrelated", "// A note.\nuse std::mem; struct Added; fn unrelated"), [""; 0]);
    });
}
