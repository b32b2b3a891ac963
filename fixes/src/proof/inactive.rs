//! Code that this build leaves out, under a `cfg` or in a macro that discards it. No proof sees that, and an edit to
//! the scope or the owner of a variable that it names may break another build.

use std::ops::Range;

use opaque_insight::Edit;
use opaque_typeck::body::Expr;
use ra_ap_syntax::algo::{next_non_trivia_token, previous_non_trivia_token};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, SyntaxToken, T, ast};

use super::Doubt;
use crate::context::Body;

pub(crate) fn doubt(body: &Body<'_, '_>, edits: &[&Edit]) -> Option<Doubt> {
    let sources = &body.cx.sources;
    let ast::Item::Fn(function) = sources.item(body.owner)? else { return None };
    let block = function.body()?;
    let range_of = |node: &SyntaxNode| sources.span(node).range;
    let statement_at = |offset: usize| {
        let statements =
            block.syntax().descendants().filter(|it| it.parent().is_some_and(|it| ast::StmtList::can_cast(it.kind())));
        statements.map(|it| range_of(&it)).filter(|range| range.contains(&offset)).last().unwrap_or(offset..offset)
    };
    let inside = range_of(block.syntax());
    let offsets =
        edits.iter().flat_map(|edit| [edit.span.range.start, edit.span.range.end]).filter(|it| inside.contains(it));
    let edited = statement_at(offsets.clone().min()?).start..statement_at(offsets.max()?).end;

    let tokens = block.syntax().descendants_with_tokens().filter_map(|it| it.into_token());
    let mentions: Vec<(String, Range<usize>)> = tokens
        .flat_map(|token| {
            variables_named(&token, block.syntax()).into_iter().map(move |name| (name, sources.span(&token).range))
        })
        .collect();
    let is_variable = |name: &str| {
        let mut declared =
            block.syntax().descendants().filter_map(ast::IdentPat::cast).filter_map(|it| ast::HasName::name(&it));
        body.body.locals.iter().any(|local| local.as_str() == name) || declared.any(|it| it.text() == name)
    };
    let mut affected: Vec<&str> =
        mentions.iter().filter(|it| edited.contains(&it.1.start)).map(|it| it.0.as_str()).collect();
    affected.sort_unstable();
    affected.dedup();
    let paths = body.exprs().filter(|&id| matches!(body.body[id], Expr::Path(_)));
    let items: Vec<Range<usize>> = paths.filter_map(|id| Some(body.written(id)?.range)).collect();
    let is_left_out = |name: &&str| {
        let checked = checked_mentions(body, name);
        let is_checked = |at: &Range<usize>| checked.iter().any(|it| it.start < at.end && at.start < it.end);
        mentions.iter().any(|(named, at)| named == name && !is_checked(at) && !items.contains(at))
    };
    let name = affected.into_iter().filter(|name| is_variable(name)).find(is_left_out)?;
    Some(format!("code that this build leaves out names `{name}`"))
}

fn checked_mentions(body: &Body<'_, '_>, name: &str) -> Vec<Range<usize>> {
    let uses = body.exprs().filter(|&id| matches!(body.body[id], Expr::Local(local) if body.name(local) == name));
    let bindings = body.bindings().filter(|&(_, local)| body.name(local) == name);
    let spans = uses.map(|id| body.span(id)).chain(bindings.map(|(pat, _)| body.span(pat)));
    spans.flatten().map(|span| span.range).collect()
}

/// The variables that a token may name: itself, or those in the braces of a format string.
fn variables_named(token: &SyntaxToken, block: &SyntaxNode) -> Vec<String> {
    let mut around = token.parent_ancestors().take_while(|node| node != block).map(|node| node.kind());
    let is_in_macro = token.parent().is_some_and(|parent| parent.kind() == SyntaxKind::TOKEN_TREE);
    let names: Vec<&str> = match token.kind() {
        SyntaxKind::STRING if is_in_macro => {
            token.text().split('{').skip(1).filter_map(|rest| rest.split(['}', ':']).next()).collect()
        }
        SyntaxKind::IDENT if is_in_macro && !is_label(token) => vec![token.text()],
        SyntaxKind::IDENT if !is_in_macro && is_variable_position(token) => vec![token.text()],
        _ => return Vec::new(),
    };
    if around
        .any(|kind| matches!(kind, SyntaxKind::ATTR | SyntaxKind::FN | SyntaxKind::CONST | SyntaxKind::MACRO_RULES))
    {
        return Vec::new();
    }
    names
        .into_iter()
        .filter(|name| !name.starts_with(char::is_uppercase))
        .map(|name| name.trim_start_matches("r#").to_owned())
        .collect()
}

/// Whether a word among a macro's arguments is a field, a segment of a path, or the key of `key = value`.
fn is_label(word: &SyntaxToken) -> bool {
    let (previous, next) = (previous_non_trivia_token(word.clone()), next_non_trivia_token(word.clone()));
    let is_doubled = |mark: &SyntaxToken| {
        [mark.prev_token(), mark.next_token()].into_iter().flatten().any(|it| it.kind() == mark.kind())
    };
    let follows_one =
        previous.is_some_and(|it| (it.kind() == T![.]) != is_doubled(&it) && matches!(it.kind(), T![.] | T![:]));
    follows_one || next.is_some_and(|it| it.kind() == T![:] || (matches!(it.kind(), T![=] | T![!]) && !is_doubled(&it)))
}

fn is_variable_position(word: &SyntaxToken) -> bool {
    let kinds = Vec::from_iter(word.parent_ancestors().take(4).map(|node| node.kind()));
    let is_alone = || word.parent_ancestors().find_map(ast::Path::cast).is_some_and(|path| path.qualifier().is_none());
    match kinds[..] {
        [SyntaxKind::NAME, SyntaxKind::IDENT_PAT, ..] => true,
        [SyntaxKind::NAME_REF, SyntaxKind::PATH_SEGMENT, SyntaxKind::PATH, SyntaxKind::PATH_EXPR] => is_alone(),
        _ => false,
    }
}
