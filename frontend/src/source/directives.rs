//! Comments such as `// opaque-lsp: allow(large-future)`. Stable rustc warns of any attribute that it does not know.

use std::iter;
use std::ops::Range;
use std::path::Path;

use opaque_project::lints::{self, Level};
use opaque_solver::DefId;
use ra_ap_hir_expand::EditionedFileId;
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, SyntaxToken, TextSize, ast};

use super::ranges::{file_location, written_range};
use crate::{Location, Snapshot};

pub const DIRECTIVE: &str = "opaque-lsp:";

/// One name in a comment.
pub struct Directive {
    pub name: String,
    pub level: Level,
    pub range: Range<usize>,
    /// The code that it speaks of.
    pub scope: Range<usize>,
}

impl Snapshot<'_> {
    /// In the order that they are written.
    pub fn directives(&self, path: &Path) -> Vec<Directive> {
        let text = self.project.text(path).filter(|text| text.contains(DIRECTIVE));
        let Some((text, root)) = text.and_then(|text| Some((text, self.syntax_of_file(path)?))) else {
            return Vec::new();
        };
        let comments = root.descendants_with_tokens().filter_map(|it| it.into_token());
        comments.filter(|it| it.kind() == SyntaxKind::COMMENT).flat_map(|it| in_comment(&it, &text)).collect()
    }

    /// The `mod` items that lead to an item, the nearest first.
    pub fn module_declarations(&self, item: DefId) -> Vec<Location> {
        let db = self.db;
        let modules = iter::successors(Some(db.def(item).module(db)), |&it| it.def_map(db).containing_module(it));
        let of_module = |module: ra_ap_hir_def::ModuleId| {
            let origin = module.def_map(db)[module].origin;
            let whole = origin.declaration().map(|declared| file_location(db, written_range(db, declared.erase())));
            // What stands before the item's last token may be the comment itself.
            whole.map(|it| Location { range: it.range.end.saturating_sub(1)..it.range.end, ..it })
        };
        modules.filter_map(of_module).collect()
    }

    /// The start of the innermost statement or item around `offset` that begins its line.
    pub fn place_for_directive(&self, path: &Path, offset: usize) -> Option<usize> {
        let (text, root) = (self.project.text(path)?, self.syntax_of_file(path)?);
        let offset = TextSize::try_from(offset).ok().filter(|&it| root.text_range().contains(it))?;
        let is_statement = |node: &SyntaxNode| {
            ast::Item::can_cast(node.kind()) || node.parent().is_some_and(|it| it.kind() == SyntaxKind::STMT_LIST)
        };
        let around = root.token_at_offset(offset).right_biased()?.parent_ancestors().filter(is_statement);
        around.map(|it| usize::from(it.text_range().start())).find(|&start| before_in_line(&text, start).is_empty())
    }

    fn syntax_of_file(&self, path: &Path) -> Option<SyntaxNode> {
        let (krate, file) = self.home_of(path)?;
        Some(EditionedFileId::new(self.db, file, krate.data(self.db).edition).parse(self.db).syntax_node())
    }
}

fn in_comment(comment: &SyntaxToken, text: &str) -> Vec<Directive> {
    let parse = || {
        let body = comment.text().strip_prefix("//")?;
        let (word, rest) = body.trim_start_matches('!').trim_start().strip_prefix(DIRECTIVE)?.split_once('(')?;
        let level = match word.trim() {
            "allow" => Level::Allow,
            "warn" => Level::Warn,
            "deny" => Level::Deny,
            _ => return None,
        };
        let scope = if body.starts_with('!') { module_around(comment) } else { subject(comment, text) }?;
        let mut at = usize::from(comment.text_range().end()) - rest.len();
        let directive = |piece: &str| {
            let (name, start) = (piece.trim(), at + piece.len() - piece.trim_start().len());
            at += piece.len() + 1;
            let range = start..start + name.len();
            (!name.is_empty()).then(|| Directive { name: lints::spelled(name), level, range, scope: scope.clone() })
        };
        Some(rest.split_once(')')?.0.split(',').filter_map(directive).collect())
    };
    parse().unwrap_or_default()
}

fn module_around(comment: &SyntaxToken) -> Option<Range<usize>> {
    let is_module = |node: &SyntaxNode| matches!(node.kind(), SyntaxKind::ITEM_LIST | SyntaxKind::SOURCE_FILE);
    Some(comment.parent_ancestors().find(is_module)?.text_range().into())
}

/// The code that begins in the comment's own line, or else next. Among a macro's tokens, that is one line.
fn subject(comment: &SyntaxToken, text: &str) -> Option<Range<usize>> {
    let start = usize::from(comment.text_range().start());
    let from = start - before_in_line(text, start).len();
    let root = comment.parent_ancestors().last()?;
    let first = root.token_at_offset(TextSize::try_from(from).ok()?).right_biased();
    let first = iter::successors(first, SyntaxToken::next_token).find(|it| !it.kind().is_trivia())?;
    let begins_here = |node: &SyntaxNode| {
        let mut parts =
            node.children_with_tokens().filter(|it| !it.kind().is_trivia() && it.kind() != SyntaxKind::ATTR);
        node.parent().is_some() && parts.next().is_none_or(|it| usize::from(it.text_range().start()) >= from)
    };
    let own_start = usize::from(first.text_range().start());
    let line_end = text.get(own_start..)?.find('\n').map_or(text.len(), |it| own_start + it);
    let whole = first.parent_ancestors().take_while(begins_here).last();
    Some(from..whole.map_or(line_end, |it| line_end.max(it.text_range().end().into())))
}

/// Without its indentation.
fn before_in_line(text: &str, offset: usize) -> &str {
    let line = text.get(..offset).unwrap_or_default().rsplit('\n').next().unwrap_or_default();
    line.trim_start_matches(|it: char| it.is_whitespace() || it == '\u{feff}')
}
