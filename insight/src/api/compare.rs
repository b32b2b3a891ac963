//! Finds each opaque of a snapshot again, by the paths that its callers use.

use opaque_frontend::Project;
use opaque_project::manifest;
use opaque_solver::{CrateId, DefId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::{self, Change, change};
use super::reach::{self, UNNAMEABLE};
use super::subjects::{self, DEFAULT_BODY, Subject};
use crate::analysis::Analysis;
use crate::{Api, ApiComparison, Guarantee, Problem, PublicOpaque, Remark, Severity, Span, levels};

pub(crate) fn with_snapshot(cx: &Analysis<'_>, before: &Api) -> ApiComparison {
    let (libraries, members) = (reach::libraries(cx), cx.project.workspace_targets());
    let mut comparison = ApiComparison::default();
    for (name, opaques) in &before.crates {
        match libraries.iter().find(|(loaded, _)| loaded == name) {
            Some(&(_, krate)) => compare_crate(cx, krate, opaques, &mut comparison),
            None if members.iter().any(|it| it.kind.is_library() && it.name.replace('-', "_") == *name) => {
                comparison.absent_crates.push(name.clone());
            }
            None => {
                let root = Project::root_of(cx.folder).map(|root| root.join(manifest::NAME));
                let path = root.or_else(|| Some(start_of(cx, libraries.first()?.1).path)).unwrap_or_default();
                let message = format!("the library `{name}` is gone from the workspace");
                comparison.changes.extend(tuned(
                    cx,
                    change(Change::Removed, Span { path, range: 0..0 }, message),
                    None,
                ));
                comparison.removed_crates.push(name.clone());
            }
        }
    }
    for (name, krate) in libraries.iter().filter(|(name, _)| !before.crates.contains_key(name)) {
        let message = format!("the snapshot does not have the crate `{name}`, so that is not guarded yet");
        comparison.changes.extend(tuned(cx, change(Change::Gain, start_of(cx, *krate), message), None));
    }
    comparison.changes.sort_by_cached_key(|problem| (std::cmp::Reverse(problem.severity), problem.span.order()));
    comparison
}

fn compare_crate(cx: &Analysis<'_>, krate: CrateId, before: &[PublicOpaque], comparison: &mut ApiComparison) {
    let subjects = subjects::of_crate(cx, krate);
    let index = Index::of(&subjects);
    let mut met = FxHashSet::default();
    let allowed = &levels::settings(cx, &start_of(cx, krate).path).api_allowed;
    for old in before {
        let is_allowed = old.paths.iter().any(|path| allowed.iter().any(|it| path.split(" #").next() == Some(it)));
        let unless_allowed = |change, item| tuned(cx, change, item).filter(|_| !is_allowed);
        // Paths that led to one item may now lead to several.
        let mut found: Vec<usize> = old.paths.iter().filter_map(|path| index.exact(path)).collect();
        if found.is_empty() {
            found.extend(index.similar(&old.paths[0]));
        }
        found.sort_unstable();
        found.dedup();
        if found.is_empty() {
            comparison.changes.extend(unless_allowed(not_found(cx, krate, old, &index), None));
            continue;
        }
        comparison.compared += 1;
        comparison.unguarded += usize::from(old.auto_traits.contains(&Guarantee::Unknown));
        for &at in &found {
            let span = place_of(cx, &subjects[at]).unwrap_or_else(|| start_of(cx, krate));
            let item = Some(subjects[at].owner).filter(|&it| cx.is_local(it));
            let changes = changes::between(cx, old, &subjects[at], &span);
            comparison.changes.extend(changes.into_iter().filter_map(|it| unless_allowed(it, item)));
        }
        met.extend(found);
    }
    for (_, new) in subjects.iter().enumerate().filter(|(at, it)| it.is_listed() && !met.contains(at)) {
        let span = place_of(cx, new).unwrap_or_else(|| start_of(cx, krate));
        let gain = change(Change::Gain, span, format!("`{}` is a new opaque", new.path()));
        comparison.changes.extend(tuned(cx, gain, None));
    }
}

/// At its level. An error says how to let it pass.
fn tuned(cx: &Analysis<'_>, change: Problem, item: Option<DefId>) -> Option<Problem> {
    let mut change = levels::applied(cx, change, item)?;
    let code = change.code.as_deref().unwrap_or_default();
    let for_item = match item {
        Some(_) => format!("put `// opaque-lsp: allow({code})` above the item"),
        None => "add its path to `api-allow`".to_owned(),
    };
    let for_all = match code {
        "api-lost-auto-trait" | "api-stricter-condition" => "list the traits that you promise in `api-auto-traits`",
        _ => "set the code's level in `lints`",
    };
    let how = format!("if this is meant, {for_item}, or {for_all}, under `[package.metadata.opaque-lsp]`");
    change.notes.extend((change.severity == Severity::Error).then(|| Remark::new(how, None)));
    Some(change)
}

fn not_found(cx: &Analysis<'_>, krate: CrateId, old: &PublicOpaque, index: &Index<'_>) -> Problem {
    let path = &old.paths[0];
    let item = old.paths.iter().find_map(|path| index.exact(path.rsplit_once(" #")?.0));
    if let Some(span) = item.and_then(|at| place_of(cx, &index.subjects[at])) {
        let message = format!("`{path}` is not compared: the returned type no longer has that opaque in it");
        return change(Change::Unknown, span, message);
    }
    if let Some(gap) = cx.source.missing_items(krate) {
        let message = format!("`{path}` is not found, perhaps because {}", gap.reason);
        return change(Change::Unknown, start_of(cx, krate), message);
    }
    let note = "if it needs a feature or a target, select the same ones as for the snapshot";
    let gone = change(Change::Removed, start_of(cx, krate), format!("`{path}` is gone, or is no longer public"));
    Problem { notes: vec![Remark::new(note, None)], ..gone }
}

fn place_of(cx: &Analysis<'_>, subject: &Subject) -> Option<Span> {
    let own = subject.opaque.unwrap_or(subject.owner);
    cx.item_span(if cx.is_local(own) { own } else { subject.within })
}

fn start_of(cx: &Analysis<'_>, krate: CrateId) -> Span {
    Span { path: cx.source.crate_info(krate).root_file.unwrap_or_default(), range: 0..0 }
}

struct Index<'a> {
    subjects: &'a [Subject],
    by_path: FxHashMap<&'a str, usize>,
}

impl<'a> Index<'a> {
    fn of(subjects: &'a [Subject]) -> Self {
        let paths =
            subjects.iter().enumerate().flat_map(|(at, it)| it.paths.iter().map(move |public| (&*public.path, at)));
        Index { subjects, by_path: paths.collect() }
    }

    fn exact(&self, path: &str) -> Option<usize> {
        self.by_path.get(path).copied()
    }

    /// What callers reach by the same code though its path is another: an impl has become more general, or a type
    /// that had no path has got one, or has another name.
    fn similar(&self, path: &str) -> Option<usize> {
        let only = |is_same: &dyn Fn(&str) -> bool| {
            let found = FxHashSet::from_iter(self.by_path.iter().filter(|(it, _)| is_same(it)).map(|(_, &at)| at));
            found.iter().next().copied().filter(|_| found.len() == 1)
        };
        let plain = without_arguments(path);
        let more_general =
            || only(&|other| without_arguments(other) == plain && (other == plain || other.contains('_')));
        let by_blanket_impl = || self.exact(&format!("<_ as {}", path.strip_prefix('<')?.split_once(" as ")?.1));
        let unnameable = format!("::{UNNAMEABLE}::");
        let named = || only(&|other| path.contains(&unnameable) && without_modules(other) == without_modules(path));
        let renamed = || {
            let (prefix, member) = (path.split_once(&unnameable)?.0, path.rsplit_once("::")?.1);
            let is_default = |path: &str| path.ends_with(DEFAULT_BODY);
            only(&|other| {
                other.split_once(&unnameable).is_some_and(|it| it.0 == prefix)
                    && other.rsplit_once("::").is_some_and(|it| it.1 == member)
                    && is_default(other) == is_default(path)
            })
        };
        more_general().or_else(by_blanket_impl).or_else(named).or_else(renamed)
    }
}

/// `<a::B as a::C>::d` for `<a::B<u8> as a::C<u8>>::d`.
fn without_arguments(path: &str) -> String {
    let (mut plain, mut depth, mut previous) = (String::new(), 0, ' ');
    for (at, character) in path.char_indices() {
        match character {
            '<' if at > 0 => depth += 1,
            '>' if depth > 0 && previous != '-' => depth -= 1,
            _ if depth == 0 => plain.push(character),
            _ => {}
        }
        previous = character;
    }
    plain
}

/// `B::d` for `a::B::d`, and `<B as C>::d` for `<a::B as a::C>::d`.
fn without_modules(path: &str) -> String {
    let plain = without_arguments(path);
    let (container, member) = plain.rsplit_once("::").unwrap_or_default();
    let names = container.split(" as ").map(|it| it.trim_matches(['<', '>']).rsplit("::").next().unwrap_or(it));
    format!("{}::{member}", Vec::from_iter(names).join(" as "))
}
