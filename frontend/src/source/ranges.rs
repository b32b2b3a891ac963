//! From syntax, perhaps made by a macro, to a range in a real file.

use std::path::PathBuf;

use ra_ap_hir_def::ModuleId;
use ra_ap_hir_expand::{
    ErasedAstId, FileRange, HirFileId, InFile, MacroCallId, MacroCallKind, MacroDefKind, resolve_span,
};
use ra_ap_span::{FIXUP_ERASED_FILE_AST_ID_MARKER, Span};
use ra_ap_syntax::algo::previous_non_trivia_token;
use ra_ap_syntax::{Direction, SyntaxKind, SyntaxNode, SyntaxToken, T, TextRange, TextSize};

use crate::Location;
use crate::db::Db;

/// The first and last token of a stretch of syntax.
pub(super) type Tokens = InFile<(SyntaxToken, SyntaxToken)>;

pub(crate) fn syntax_of(db: &dyn Db, id: ErasedAstId) -> InFile<SyntaxNode> {
    id.with_value(id.to_ptr(db).to_node(&id.file_id.parse_or_expand(db)))
}

/// Its `mod` item, and its file, which may have inner attributes.
pub(crate) fn module_syntax(db: &dyn Db, module: ModuleId) -> impl Iterator<Item = InFile<SyntaxNode>> {
    let origin = module.def_map(db)[module].origin;
    let file = origin.file_id().map(|file| InFile::new(file.into(), file.parse(db).syntax_node()));
    origin.declaration().map(|declared| syntax_of(db, declared.erase())).into_iter().chain(file)
}

/// The text of an item or, if a macro made it, the whole call. Needs no syntax tree.
pub(crate) fn written_range(db: &dyn Db, id: ErasedAstId) -> FileRange {
    match id.file_id {
        HirFileId::FileId(file_id) => FileRange { file_id, range: id.to_range(db) },
        HirFileId::MacroFile(call) => {
            let kind = &call.loc(db).kind;
            written_range(db, InFile::new(kind.file_id(), kind.erased_ast_id()))
        }
    }
}

/// An item's file, and its offset there and in each expansion on the way to it.
pub(crate) fn written_order(db: &dyn Db, id: ErasedAstId) -> (PathBuf, Vec<usize>) {
    let start = id.to_range(db).start();
    match id.file_id {
        HirFileId::FileId(file) => {
            let file = file.file_id(db);
            (db.path(file), vec![db.offset_in_file(file, start)])
        }
        HirFileId::MacroFile(call) => {
            let kind = &call.loc(db).kind;
            let (path, offsets) = written_order(db, InFile::new(kind.file_id(), kind.erased_ast_id()));
            (path, [offsets, vec![start.into()]].concat())
        }
    }
}

/// Where the user wrote these tokens, or else the call of the macro that did.
pub(super) fn location(db: &dyn Db, tokens: Tokens) -> Location {
    let HirFileId::MacroFile(call) = tokens.file_id else {
        return exact_location(db, &tokens, true).expect("tokens of a real file are where they are");
    };
    exact_location(db, &tokens, false).unwrap_or_else(|| Location { is_generated: true, ..call_location(db, call) })
}

fn call_tokens(db: &dyn Db, call: MacroCallId) -> Option<Tokens> {
    let loc = call.loc(db);
    let node = loc.to_node(db);
    match loc.kind {
        MacroCallKind::FnLike { .. } => without_attributes(node.as_ref()),
        _ => all_tokens(node.as_ref()),
    }
}

fn call_location(db: &dyn Db, call: MacroCallId) -> Location {
    let loc = call.loc(db);
    match call_tokens(db, call) {
        Some(tokens) => location(db, tokens),
        None => file_location(db, written_range(db, InFile::new(loc.kind.file_id(), loc.kind.erased_ast_id()))),
    }
}

/// `None` if the tokens are not spelled out together in any file. `in_definitions` accepts a `macro_rules!` body.
pub(super) fn exact_location(db: &dyn Db, tokens: &Tokens, in_definitions: bool) -> Option<Location> {
    let (first, last) = &tokens.value;
    let (start, end) = match tokens.file_id {
        HirFileId::FileId(file_id) => {
            (FileRange { file_id, range: first.text_range() }, FileRange { file_id, range: last.text_range() })
        }
        HirFileId::MacroFile(call) => {
            (spelled_at(db, call, first, in_definitions)?, spelled_at(db, call, last, in_definitions)?)
        }
    };
    (start.file_id == end.file_id && start.range.start() <= end.range.start())
        .then(|| file_location(db, FileRange { range: start.range.cover(end.range), ..start }))
}

fn spelled_at(db: &dyn Db, call: MacroCallId, token: &SyntaxToken, in_definitions: bool) -> Option<FileRange> {
    spelled_at_span(db, call, token, in_definitions).or_else(|| closing_bracket(db, call, token, in_definitions))
}

/// A procedural macro that prints a group again gives one span to both brackets. It is the written group if it also
/// ends as that does.
fn closing_bracket(db: &dyn Db, call: MacroCallId, token: &SyntaxToken, in_definitions: bool) -> Option<FileRange> {
    let pairs = [(T!['('], T![')']), (T!['['], T![']']), (T!['{'], T!['}'])];
    let (opening, closing) = pairs.into_iter().find(|pair| pair.1 == token.kind())?;
    let sibling = |of: &SyntaxToken, direction, kind| {
        of.siblings_with_tokens(direction).find(|it| it.kind() == kind)?.into_token()
    };
    let start = spelled_at_span(db, call, &sibling(token, Direction::Prev, opening)?, in_definitions)?;
    let start_token = start.file_id.parse(db).syntax_node().token_at_offset(start.range.start()).right_biased();
    let written = sibling(&start_token?, Direction::Next, closing)?;
    let last = spelled_at(db, call, &previous_non_trivia_token(token.clone())?, in_definitions)?;
    let ends_alike = last == FileRange { range: previous_non_trivia_token(written.clone())?.text_range(), ..start };
    ends_alike.then(|| FileRange { range: written.text_range(), ..start })
}

fn spelled_at_span(db: &dyn Db, call: MacroCallId, token: &SyntaxToken, in_definitions: bool) -> Option<FileRange> {
    let span = call.expansion_span_map(db).span_at(token.text_range().start());
    let is_made_up = span.anchor.ast_id == FIXUP_ERASED_FILE_AST_ID_MARKER || call_site_of(db, span).is_some();
    if is_made_up || !(in_definitions || span.ctx.is_root()) {
        return None;
    }
    // A procedural macro may give a token of its own the span of any other.
    let FileRange { file_id, range } = resolve_span(db, span);
    let text = db.file_text(file_id.file_id(db)).text(db);
    let length = TextSize::of(token.text());
    let is_there = text.get(range.start().into()..)?.starts_with(token.text());
    is_there.then(|| FileRange { file_id, range: TextRange::at(range.start(), length) })
}

/// The text whose span a macro gave to a token.
pub(super) fn span_location(db: &dyn Db, token: InFile<&SyntaxToken>) -> Option<Location> {
    let span = token.file_id.macro_file()?.expansion_span_map(db).span_at(token.value.text_range().start());
    let location = match call_site_of(db, span) {
        Some(call) => {
            let start = call_tokens(db, call)?.map(|(first, _)| first);
            exact_location(db, &one_token(start.clone()), true).or_else(|| span_location(db, start.as_ref()))?
        }
        None if span.anchor.ast_id == FIXUP_ERASED_FILE_AST_ID_MARKER => return None,
        None => file_location(db, resolve_span(db, span)),
    };
    Some(Location { is_generated: true, ..location })
}

/// The call that a procedural macro meant by `Span::call_site`, which rust-analyzer puts at the macro's definition.
fn call_site_of(db: &dyn Db, span: Span) -> Option<MacroCallId> {
    let call = MacroCallId::from(span.ctx.outer_expn(db)?);
    let MacroDefKind::ProcMacro(definition, ..) = call.loc(db).def.kind else { return None };
    let defined_in = definition.file_id.original_file(db).file_id(db);
    (defined_in == span.anchor.file_id.file_id()).then_some(call)
}

pub(super) fn file_location(db: &dyn Db, written: FileRange) -> Location {
    let file = written.file_id.file_id(db);
    let [start, end] = [written.range.start(), written.range.end()].map(|it| db.offset_in_file(file, it));
    Location { path: db.path(file), range: start..end, is_generated: false }
}

pub(super) fn node_location(db: &dyn Db, node: InFile<&SyntaxNode>) -> Option<Location> {
    Some(location(db, all_tokens(node)?))
}

pub(super) fn all_tokens(node: InFile<&SyntaxNode>) -> Option<Tokens> {
    Some(node.with_value((node.value.first_token()?, last_token(node.value)?)))
}

pub(super) fn one_token(token: InFile<SyntaxToken>) -> Tokens {
    token.map(|token| (token.clone(), token))
}

pub(super) fn without_attributes(node: InFile<&SyntaxNode>) -> Option<Tokens> {
    let mut parts = node.value.children_with_tokens();
    let first = parts.find(|part| !part.kind().is_trivia() && part.kind() != SyntaxKind::ATTR)?;
    let first = first.as_token().cloned().or_else(|| first.as_node()?.first_token())?;
    Some(node.with_value((first, last_token(node.value)?)))
}

/// In half-typed code a node may end with an empty one.
fn last_token(node: &SyntaxNode) -> Option<SyntaxToken> {
    node.last_token().or_else(|| node.descendants_with_tokens().filter_map(|part| part.into_token()).last())
}
