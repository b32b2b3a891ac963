//! Whether a problem is allowed, a warning or an error: by comments, then flags, then the package's and the workspace's
//! manifests.

use std::path::Path;
use std::rc::Rc;

use opaque_frontend::{DIRECTIVE, Directive};
use opaque_project::PackageSettings;
use opaque_project::lints::{self, Level, NEXT_SOLVER, UNKNOWN_LINT, WARNINGS};
use opaque_solver::DefId;

use crate::analysis::Analysis;
use crate::{Edit, Fix, Problem, Severity, Span};

/// The problem at the level that it was given, or `None` if it is allowed. `item` is the one that it was found in.
pub(crate) fn applied(cx: &Analysis<'_>, problem: Problem, item: Option<DefId>) -> Option<Problem> {
    applied_from(cx, problem, item, None)
}

/// For a problem that is shown only where it is asked for.
pub(crate) fn if_asked_for(cx: &Analysis<'_>, problem: Problem) -> Option<Problem> {
    applied_from(cx, problem, None, Some(Level::Allow))
}

fn applied_from(cx: &Analysis<'_>, problem: Problem, item: Option<DefId>, default: Option<Level>) -> Option<Problem> {
    if !problem.has_level() {
        return Some(problem);
    }
    let is_own = |name: &str| problem.code.as_deref() == Some(name) || name == NEXT_SOLVER && problem.breaks_under_next;
    let level = |is_meant: &dyn Fn(&str) -> bool| level_at(cx, &problem.span, item, is_meant);
    let severity = |level| match level {
        Level::Allow => None,
        Level::Warn => Some(Severity::Warning),
        Level::Deny => Some(Severity::Error),
    };
    let severity = match level(&is_own).or(default).map_or(Some(problem.severity), severity)? {
        Severity::Warning => severity(level(&|name| name == WARNINGS).unwrap_or(Level::Warn))?,
        other => other,
    };
    Some(Problem { severity, ..problem })
}

/// Whether a problem with this code in `item` would be an error.
pub fn is_denied(cx: &Analysis<'_>, code: &str, item: DefId) -> bool {
    let warning = cx.item_span(item).map(|span| Problem::general(span, Severity::Warning, code, String::new()));
    warning.and_then(|it| applied(cx, it, Some(item))).is_some_and(|it| it.severity == Severity::Error)
}

fn level_at(cx: &Analysis<'_>, span: &Span, item: Option<DefId>, is_meant: &dyn Fn(&str) -> bool) -> Option<Level> {
    let neighbour = item.or_else(|| cx.source.items_of_file(&span.path).first().copied());
    let modules = neighbour.into_iter().flat_map(|it| cx.source.module_declarations(it)).map(Span::from);
    // A neighbour's inline modules need not be around the problem.
    let modules = modules.filter(|it| item.is_some() || it.path != span.path);
    let mut places = [span.clone()].into_iter().chain(item.and_then(|it| cx.item_span(it))).chain(modules);
    let of_comment = |place: Span| {
        let all = directives(cx, &place.path);
        let around = all.iter().rev().filter(|it| it.scope.contains(&place.range.start) && is_meant(&it.name));
        around.min_by_key(|it| it.scope.end).map(|it| it.level)
    };
    let of_flags = || cx.options.lints.of(is_meant);
    places.find_map(of_comment).or_else(of_flags).or_else(|| settings(cx, &span.path).lints.of(is_meant))
}

fn directives(cx: &Analysis<'_>, path: &Path) -> Rc<[Directive]> {
    cx.directives.borrow_mut().entry(path.to_owned()).or_insert_with(|| cx.source.directives(path).into()).clone()
}

pub(crate) fn settings(cx: &Analysis<'_>, path: &Path) -> Rc<PackageSettings> {
    cx.settings.borrow_mut().entry(path.to_owned()).or_insert_with(|| PackageSettings::around(path).into()).clone()
}

/// Those of a file's comments and, if it is the root of a crate, of its manifests.
pub(crate) fn unknown_names(cx: &Analysis<'_>, path: &Path) -> Vec<Problem> {
    let comments = directives(cx, path);
    let in_comments = comments.iter().filter(|it| !lints::is_known(&it.name));
    let mut found = Vec::from_iter(in_comments.map(|it| (path.to_owned(), it.range.clone(), it.name.clone())));
    let is_root = |&krate: &_| cx.source.crate_info(krate).root_file.as_deref() == Some(path);
    if cx.source.crates_of_file(path).iter().any(is_root) {
        for (manifest, name) in &settings(cx, path).unknown_lints {
            let text = cx.text(manifest).unwrap_or_default();
            let table = text.find("opaque-lsp").unwrap_or(0);
            let key = text[table..].find(name).map_or(0..0, |start| table + start..table + start + name.len());
            found.push((manifest.clone(), key, name.clone()));
        }
    }
    let warning = |(path, range, name): (_, _, String)| {
        Problem::general(Span { path, range }, Severity::Warning, UNKNOWN_LINT, lints::unknown(&name))
    };
    found.into_iter().filter_map(|it| applied(cx, warning(it), None)).collect()
}

/// The comment that allows a problem.
pub(crate) fn allowance(cx: &Analysis<'_>, problem: &Problem) -> Option<Fix> {
    let name = match problem.code.as_deref() {
        Some(code) if lints::CODES.contains(&code) => code,
        _ if problem.breaks_under_next => NEXT_SOLVER,
        code => code?,
    };
    let Span { path, range } = &problem.span;
    let start = cx.source.place_for_directive(path, range.start).filter(|_| problem.has_level())?;
    let text = cx.text(path)?;
    let indentation = text.get(..start)?.rsplit(['\n', '\u{feff}']).next()?;
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let text = format!("// {DIRECTIVE} allow({name}){line_end}{indentation}");
    let edits = vec![Edit { span: Span { path: path.clone(), range: start..start }, text }];
    Some(Fix { title: format!("allow `{name}` here"), edits, is_preferred: false })
}
