//! The shape of an item as it stands in its file, before any macro has rewritten it.

use std::ops::Range;
use std::path::PathBuf;

use opaque_solver::{DefId, Site};
use ra_ap_syntax::ast::{self, HasName};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, TextRange, TextSize};

use crate::db::Db;
use crate::source::locate::locate;
use crate::source::ranges::{file_location, written_range};
use crate::{Location, Snapshot};

/// The parts of a function.
#[derive(Clone, Debug)]
pub struct Header {
    pub path: PathBuf,
    /// Up to the where-clause.
    pub whole: Range<usize>,
    pub async_keyword: Option<Range<usize>>,
    /// Each parameter, `self` included.
    pub inputs: Vec<Range<usize>>,
    /// After the arrow.
    pub output: Option<Range<usize>>,
    pub block: Option<Range<usize>>,
}

impl Snapshot<'_> {
    /// `None` for what is no function, and for one that a macro made or has in its arguments.
    pub fn header(&self, def: DefId) -> Option<Header> {
        header(self.db, def)
    }

    /// Whether an item comes out of a macro, which may have rewritten what the user wrote.
    pub fn is_made_by_macro(&self, def: DefId) -> bool {
        self.db.def(def).ast_id(self.db).file_id.is_macro()
    }

    /// The text of an item or, if a macro made it, of the whole call.
    pub fn written_item(&self, def: DefId) -> Location {
        file_location(self.db, written_range(self.db, self.db.def(def).ast_id(self.db)))
    }
}

pub(crate) fn header(db: &dyn Db, def: DefId) -> Option<Header> {
    let name = locate(db, Site::item(def))?;
    let function = written_node(db, def, &name)?.ancestors().find_map(ast::Fn::cast)?;
    let range = |node: &SyntaxNode| Range::from(node.text_range());
    if range(function.name()?.syntax()) != name.range {
        return None;
    }
    let mut parts = function.syntax().children_with_tokens();
    let start = parts.find(|part| !part.kind().is_trivia() && part.kind() != SyntaxKind::ATTR)?.text_range().start();
    let (params, output) =
        (function.param_list()?, function.ret_type().and_then(|it| it.ty()).map(|it| range(it.syntax())));
    Some(Header {
        path: name.path,
        whole: start.into()..output.clone().unwrap_or(range(params.syntax())).end,
        async_keyword: function.async_token().map(|it| it.text_range().into()),
        inputs: params.syntax().children().map(|param| range(&param)).collect(),
        output,
        block: function.body().map(|block| range(block.syntax())),
    })
}

/// The smallest node of the file's own tree that covers a place.
fn written_node(db: &dyn Db, near: DefId, place: &Location) -> Option<SyntaxNode> {
    let file = db.whole_file(&place.path, db.krate(db.crate_of(near))).filter(|_| !place.is_generated)?;
    let root = file.parse(db).syntax_node();
    let [start, end] = [place.range.start, place.range.end].map(|offset| TextSize::try_from(offset).ok());
    let wanted = Some(TextRange::new(start?, end?)).filter(|&wanted| root.text_range().contains_range(wanted))?;
    let covering = root.covering_element(wanted);
    covering.as_node().cloned().or_else(|| covering.parent())
}
